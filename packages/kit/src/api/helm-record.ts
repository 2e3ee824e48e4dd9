// Helm keeps each revision of a release in a Secret, with its values and manifests. Only the names
// of the objects leave this file, and no error that could quote the rest.
import { gunzipSync } from 'node:zlib';
import { CORE_SCHEMA, loadAll, Type } from 'js-yaml';
import * as z from 'zod';
import { listAt, textAt, valueAt } from './json.ts';
import { kindFields, namespaceName, objectName } from './schemas.ts';

const MAX_BYTES = 32 * 2 ** 20;

const Release = z.object({
  namespace: z.string(),
  manifest: z.string().default(''),
  info: z.object({
    status: z
      .enum([
        'deployed',
        'failed',
        'pending-install',
        'pending-upgrade',
        'pending-rollback',
        'uninstalling',
        'uninstalled',
        'unknown',
      ])
      .catch('unknown'),
  }),
});

const HelmObject = z.object({
  ...kindFields,
  name: objectName,
  /** The release's, unless it names its own. Even a cluster-scoped object has one here. */
  namespace: namespaceName,
  /** It is a Job with a time to live. */
  mayBeCleanedUp: z.boolean(),
});

/** One revision of a release. It has only its number if it cannot be decoded. */
export interface HelmRecord {
  readonly revision: number;
  readonly contents?: {
    readonly status: z.output<typeof Release>['info']['status'];
    /** Those of its manifest, which has neither hooks nor the chart's `crds/`. */
    readonly objects: readonly z.output<typeof HelmObject>[];
  };
}

/** What a Secret of Helm's records. `withCrds` adds the objects in the chart's own `crds/`. */
export function helmRecordIn(secret: object, { withCrds = false } = {}): HelmRecord {
  const revision = Number(textAt(secret, ['metadata', 'labels', 'version'])) || 0;
  try {
    // Helm encodes it once, and Kubernetes again.
    const encoded = Buffer.from(textAt(secret, ['data', 'release']) ?? '', 'base64').toString();
    const json = gunzipSync(Buffer.from(encoded, 'base64'), { maxOutputLength: MAX_BYTES });
    const release: unknown = JSON.parse(json.toString());
    const { namespace, manifest, info } = Release.parse(release);
    const texts = [manifest, ...(withCrds ? crdFilesIn(release) : [])];
    const objects = texts
      .flatMap(objectsIn)
      .map((each) => HelmObject.parse(fieldsOf(each, namespace)));
    return { revision, contents: { status: info.status, objects } };
  } catch {
    return { revision };
  }
}

function crdFilesIn(release: unknown): string[] {
  return listAt(release, ['chart', 'files'])
    .filter((file) => /^crds\/.*\.(ya?ml|json)$/i.test(textAt(file, ['name']) ?? ''))
    .map((file) => Buffer.from(textAt(file, ['data']) ?? '', 'base64').toString());
}

function objectsIn(manifest: string): unknown[] {
  const merge = new Type('tag:yaml.org,2002:merge', {
    kind: 'scalar',
    resolve: (key) => key === '<<',
  });
  // As in Helm, a date is text, and the last of a repeated key counts.
  const options = { json: true, schema: CORE_SCHEMA.extend({ implicit: [merge] }) };
  return loadAll(manifest, null, options).flatMap((document) => {
    const isList =
      textAt(document, ['kind'])?.endsWith('List') && !textAt(document, ['metadata', 'name']);
    return isList ? listAt(document, ['items']) : (document ?? []);
  });
}

function fieldsOf(object: unknown, home: string): object {
  const kind = textAt(object, ['kind']);
  const lifetime = valueAt(object, ['spec', 'ttlSecondsAfterFinished']);
  return {
    apiVersion: textAt(object, ['apiVersion']),
    kind,
    name: textAt(object, ['metadata', 'name']),
    namespace: textAt(object, ['metadata', 'namespace']) || home,
    mayBeCleanedUp: kind === 'Job' && typeof lifetime === 'number',
  };
}
