import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** The packages that importing a folder loads at once, whether or not they are then used. */
async function packagesOf(folder: string) {
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL(`../${folder}/index.ts`, import.meta.url))],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    metafile: true,
    write: false,
  });
  return Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(
      ({ external, kind, path }) =>
        external && kind !== 'dynamic-import' && !path.startsWith('node:'),
    )
    .map(({ path }) => path);
}

test.each(['client', 'patch', 'predicates', 'conditions', 'api/kinds'])(
  '%s loads no package',
  async (folder) => {
    expect(await packagesOf(folder)).toEqual([]);
  },
);

test('only the folders that need zod and prom-client load them', async () => {
  expect(new Set(await packagesOf('api'))).toEqual(new Set(['zod']));
  expect(new Set(await packagesOf('telemetry'))).toEqual(new Set(['prom-client']));
});
