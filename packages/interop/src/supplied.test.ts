import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@deckhands/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { supplied, suppliedObjects } from './supplied.ts';

function supply(files: Record<string, string>) {
  const folder = tempFolder();
  onTestFinished(() => folder.remove());
  mkdirSync(join(folder.path, 'keda/crds'), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(folder.path, 'keda', name), text);
  }
  vi.stubEnv('REAL_CONTROLLERS', folder.path);
}

test('a missing program is an error that names it', () => {
  supply({});
  expect(() => supplied('keda', 'operator')).toThrow('REAL_CONTROLLERS lacks keda/operator');
  vi.stubEnv('REAL_CONTROLLERS', undefined);
  expect(() => supplied('keda', 'operator')).toThrow(/Set REAL_CONTROLLERS .* keda\/operator/);
});

test('a folder gives the objects of its YAML files', () => {
  const object = (name: string) =>
    `---\n{ apiVersion: v1, kind: A, metadata: { name: ${name} } }\n`;
  supply({
    'crds/one.yaml': `${object('a')}${object('b')}---\n`,
    'crds/two.yml': object('c'),
    'crds/README.md': 'Not a manifest',
  });
  const names = suppliedObjects('keda', 'crds').map(({ metadata }) => metadata.name);
  expect(names).toEqual(['a', 'b', 'c']);
});

test('manifests with no object are an error', () => {
  supply({ 'crds.yaml': '# Nothing\n' });
  expect(() => suppliedObjects('keda', 'crds.yaml')).toThrow('holds no Kubernetes object');
});
