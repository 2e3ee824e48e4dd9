import { parseAllDocuments, type Tags } from 'yaml';
import * as z from 'zod';

const TextMap = z.record(z.string(), z.string());

/** Any Kubernetes object. */
export const KubeObject = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string(),
    namespace: z.string().optional(),
    uid: z.string().optional(),
    labels: TextMap.optional(),
    annotations: TextMap.optional(),
    finalizers: z.array(z.string()).optional(),
  }),
});
export type KubeObject = z.infer<typeof KubeObject>;

/** The objects in a YAML stream, read as YAML 1.1, as kubectl reads it. */
export function objectsIn(text: string): KubeObject[] {
  return parseAllDocuments(text, { version: '1.1', customTags: withoutTimestamps }).flatMap(
    (document) => {
      const [error] = document.errors;
      if (error) throw error;
      return KubeObject.nullable().parse(document.toJS({ maxAliasCount: -1 })) ?? [];
    },
  );
}

/** Keeps the objects of these kinds. */
export function ofKind(objects: readonly KubeObject[], ...kinds: string[]): KubeObject[] {
  return objects.filter(({ kind }) => kinds.includes(kind));
}

function withoutTimestamps(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === 'string' || !tag.tag.endsWith(':timestamp'));
}

/** A CRD for a namespaced kind in version v1, which takes any fields. */
export function looseCrd(
  group: string,
  kind: string,
  labels: Record<string, string> = {},
): KubeObject {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, labels },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
