import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { helmRecordIn } from './helm-record.ts';

function secret(manifest: string, status = 'deployed', files: object[] = []) {
  const release = {
    namespace: 'shop',
    info: { status },
    config: { password: 'hunter2' },
    chart: { files },
    manifest,
  };
  const once = gzipSync(JSON.stringify(release)).toString('base64');
  return { metadata: { labels: { version: '12' } }, data: { release: btoa(once) } };
}

test('a record gives the names of its objects, however its templates were written', () => {
  const manifest = `---
# Source: shop/templates/empty.yaml
---
apiVersion: v1
kind: Secret
metadata: { name: first, name: keys, namespace: "" }
stringData:
  text: |
    ---
    kind: Pod
---\r
{"apiVersion": "v1", "kind": "List", "items": [
  {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "migrate", "namespace": "db"},
   "spec": {"ttlSecondsAfterFinished": 0}}]}
---
kind: ConfigMap
apiVersion: v1
metadata:
  <<: { name: 2030-01-01 }
`;
  const here = { apiVersion: 'v1', namespace: 'shop', mayBeCleanedUp: false };
  expect(helmRecordIn(secret(manifest))).toEqual({
    revision: 12,
    contents: {
      status: 'deployed',
      objects: [
        { ...here, kind: 'Secret', name: 'keys' },
        {
          apiVersion: 'batch/v1',
          kind: 'Job',
          name: 'migrate',
          namespace: 'db',
          mayBeCleanedUp: true,
        },
        { ...here, kind: 'ConfigMap', name: '2030-01-01' },
      ],
    },
  });
});

test.each([
  ['no data', { metadata: { labels: { version: '12' } } }],
  ['bad YAML', secret('password: [hunter2')],
  ['an object with no name', secret('{apiVersion: v1, kind: Pod}')],
  ['too much in it', secret(' '.repeat(2 ** 25))],
])('a record with %s gives only its revision', (_, given) => {
  expect(helmRecordIn(given)).toEqual({ revision: 12 });
});

test("a status that is not one of Helm's is not passed on", () => {
  expect(helmRecordIn(secret('', 'hunter2')).contents?.status).toBe('unknown');
});

test("the chart's crds/ are given only to those who ask", () => {
  const data = btoa('{ apiVersion: v1, kind: CustomResourceDefinition, metadata: { name: a.b } }');
  const files = ['crds/a.yaml', 'crds/README.md', 'other/a.yaml'].map((name) => ({ name, data }));
  const record = secret('', 'deployed', files);
  expect(helmRecordIn(record).contents?.objects).toEqual([]);
  expect(helmRecordIn(record, { withCrds: true }).contents?.objects).toMatchObject([
    { name: 'a.b' },
  ]);
});
