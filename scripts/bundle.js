// Bundles the current package's src/main.ts into one executable file, dist/main.js, and writes
// the licences of what it contains beside it.
import { readFile, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { thirdPartyLicenses } from './licenses.js';

/**
 * The AWS SDK's schemas have computed keys, which esbuild takes for side effects, so it would keep
 * those of every call: 0.6 MB for EC2. The keys are constants, and this spells them out.
 * @type {import('esbuild').Plugin}
 */
const shakeableAwsSchemas = {
  name: 'shakeable-aws-schemas',
  setup(bundler) {
    bundler.onLoad({ filter: /@aws-sdk.client-.*schemas_\d+\.js$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const constants = [...source.matchAll(/^const (_\w+) = (".*");$/gm)];
      const texts = new Map(constants.map(([, name, text]) => [`[${name}]:`, `${text}:`]));
      return { contents: source.replaceAll(/\[_\w+\]:/g, (key) => texts.get(key) ?? key) };
    });
  },
};

const { metafile } = await build({
  entryPoints: ['src/main.ts'],
  outfile: 'dist/main.js',
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  mainFields: ['module', 'main'],
  minify: true,
  keepNames: true,
  sourcemap: 'linked',
  metafile: true,
  logLevel: 'warning',
  plugins: [shakeableAwsSchemas],
  // CommonJS dependencies call require(), which an ES module lacks.
  banner: {
    js: `#!/usr/bin/env node
import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);`,
  },
});

await writeFile('dist/THIRD-PARTY-LICENSES.txt', thirdPartyLicenses(metafile));
