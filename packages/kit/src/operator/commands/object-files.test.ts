import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readObjects } from './object-files.ts';

const folder = mkdtempSync(join(tmpdir(), 'objects-'));
afterAll(() => rmSync(folder, { recursive: true }));
function saved(content) {
  const file = join(folder, randomUUID());
  writeFileSync(file, content);
  return file;
}

const pod = (name) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name } });
const pods = [pod('a'), pod('é')];
const yaml = (name) => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}\n`;
const stream = `# Both.\n---\n${yaml('a')}---\n# Nothing.\n---\n${yaml('é')}---\n`;
const json = (value) => JSON.stringify(value, undefined, '\t');

test.each([
  ['documents, some of them empty', stream],
  ["Notepad's mark and line ends", `\ufeff${stream.replaceAll('\n', '\r\n')}`],
  ["PowerShell's UTF-16", Buffer.from(`\ufeff${stream}`, 'utf16le')],
  ['a List', json({ apiVersion: 'v1', kind: 'List', items: pods })],
  [
    "the server's list",
    json({ apiVersion: 'v1', kind: 'PodList', items: pods.map(({ metadata }) => ({ metadata })) }),
  ],
  ['an array', json(pods)],
  ["jq's stream", pods.map(json).join('\n')],
])('%s', async (_, content) => {
  expect(await readObjects(saved(content))).toEqual(pods);
});

test('values mean what they do to Kubernetes', async () => {
  const spec = `spec:
  base: &base {paused: yes, mode: 0644}
  merged: {<<: *base, at: 2027-01-02T03:04:05Z, time: 12:30, zone: e2, size: 1e3, note: “hi”}`;
  const [{ spec: read }] = await readObjects(saved(yaml('a') + spec));
  expect(read.merged).toEqual({
    paused: true,
    mode: 420,
    at: '2027-01-02T03:04:05Z',
    time: '12:30',
    zone: 'e2',
    size: 1000,
    note: '“hi”',
  });
});

test.each([
  ['# Nothing.\n---\n', 'it holds no objects'],
  ['{"apiVersion": "v1", "kind": "List", "items": []}', 'it holds no objects'],
  ['Error from server', 'object 1: '],
  [`${yaml('a')}---\nkind: Pod`, 'object 2.apiVersion'],
  [`${yaml('a')}  labels: {hush: 1}`, 'object 1.metadata.labels.hush'],
  [`${yaml('a')}${yaml('hunter2')}`, 'must be unique at line 5'],
  [`${yaml('a')}data: {key: "hunter2}`, 'at line 5'],
  [yaml('a').replace('  ', '\u00a0\u00a0'), 'no-break space at line 4'],
  [Buffer.from(yaml('é'), 'latin1'), 'utf-8'],
])('%j is refused by name, even beside a good file, and is not quoted', async (content, cause) => {
  const file = saved(content);
  const { message } = await readObjects([saved(stream), file]).catch((error) => error);
  expect(message).toContain(`Cannot read ${file}: `);
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});
