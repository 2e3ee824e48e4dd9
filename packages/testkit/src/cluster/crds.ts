import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { waitFor } from '../process/wait-for.ts';
import type { Access } from './kubeconfig.ts';
import { requestOk } from './request.ts';

/** A manifest, YAML text (which has a line break), a file, or a folder of YAML and JSON files. */
export type CrdSource = string | Readonly<Record<string, unknown>>;

const Crd = z.object({
  spec: z.object({
    group: z.string(),
    names: z.object({ plural: z.string() }),
    versions: z.array(z.object({ name: z.string(), served: z.boolean() })),
  }),
  status: z.object({
    conditions: z
      .array(z.object({ type: z.string(), status: z.string(), message: z.string().optional() }))
      .nullish(),
  }),
});

const Resources = z.object({ resources: z.array(z.object({ name: z.string() })) });

/**
 * Gives the file of the same name in the folder `UPSTREAM_CRDS` when that is set, and otherwise the
 * stand-in. A missing file is an error, so that a run never passes on stand-ins by mistake.
 */
export function preferUpstream(standInPath: string): string {
  const folder = process.env.UPSTREAM_CRDS;
  if (!folder) return standInPath;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`UPSTREAM_CRDS names ${folder}, which is not a folder.`);
  }
  const upstream = resolve(folder, basename(standInPath));
  if (!existsSync(upstream)) throw new Error(`UPSTREAM_CRDS lacks the file ${upstream}.`);
  return upstream;
}

/** Joins `sources` into one YAML stream. */
export function readCrds(sources: readonly CrdSource[]): string {
  // kubectl 1.31 takes a whole stream for JSON if it begins with a brace.
  return sources
    .flatMap(textsOf)
    .map((text) => `---\n${text}`)
    .join('\n');
}

function textsOf(source: CrdSource): string[] {
  if (typeof source !== 'string') return [stringify(source, { version: '1.1' })];
  return source.includes('\n')
    ? [source]
    : filesAt(source).map((file) => new TextDecoder().decode(readFileSync(file)));
}

function filesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.(ya?ml|json)$/.test(name));
  if (names.length === 0) throw new Error(`${path} holds no .yaml, .yml or .json file.`);
  return names.map((name) => join(path, name));
}

/** Waits until a CRD is established, and each served version is in discovery. */
export async function waitUntilServed(access: Access, name: string): Promise<void> {
  const get = async (path: string): Promise<unknown> => JSON.parse(await requestOk(access, path));
  await waitFor(`the CRD ${name} to be served`, async () => {
    const { spec, status } = Crd.parse(
      await get(`/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}`),
    );
    const conditions = status.conditions ?? [];
    if (!conditions.some((each) => each.type === 'Established' && each.status === 'True')) {
      throw new Error(conditions.map(({ message }) => message).join('; '));
    }
    for (const version of spec.versions.filter(({ served }) => served)) {
      const groupVersion = `${spec.group}/${version.name}`;
      const { resources } = Resources.parse(await get(`/apis/${groupVersion}`));
      if (!resources.some((resource) => resource.name === spec.names.plural)) return false;
      if (!(await requestOk(access, '/apis')).includes(`"${groupVersion}"`)) return false;
    }
    return true;
  });
}
