import { writeFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { tempFolder } from '../process/temp-folder.ts';
import { preferUpstream, readCrds } from './crds.ts';

afterEach(() => void vi.unstubAllEnvs());

test('the stand-in is used only when UPSTREAM_CRDS is not set', () => {
  const { path } = tempFolder();
  writeFileSync(`${path}/a.yaml`, '');
  vi.stubEnv('UPSTREAM_CRDS', undefined);
  expect(preferUpstream('stand-ins/a.yaml')).toBe('stand-ins/a.yaml');
  vi.stubEnv('UPSTREAM_CRDS', path);
  expect(preferUpstream('stand-ins/a.yaml')).toBe(`${path}/a.yaml`);
  expect(() => preferUpstream('stand-ins/b.yaml')).toThrow(`lacks the file ${path}/b.yaml`);
  vi.stubEnv('UPSTREAM_CRDS', `${path}/nowhere`);
  expect(() => preferUpstream('stand-ins/a.yaml')).toThrow('nowhere, which is not a folder');
});

test('a folder gives its manifests, and must have some', () => {
  const { path } = tempFolder();
  writeFileSync(`${path}/README.md`, 'prose');
  expect(() => readCrds([path])).toThrow('holds no .yaml');
  writeFileSync(`${path}/a.yaml`, '\uFEFFa: 1');
  expect(readCrds([path, 'b: 2\n'])).toBe('---\na: 1\n---\nb: 2\n');
});
