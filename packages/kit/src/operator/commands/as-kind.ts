// Does to an object from a file what the server would on creating it, with no CRD installed.
import { randomUUID } from 'node:crypto';
import { isList, isRecord, listAt, trusted, valueAt, type JsonObject } from '../../api/json.ts';
import { kindOf, kindText, type DeclaredKind } from '../../api/kind.ts';
import { nameOf, type KubeObject } from '../../api/object.ts';
import { inField } from '../../api/problem.ts';
import { timestamp } from '../../api/time.ts';
import type { FileObject } from './object-files.ts';

/** An object as if it had just been created. If it names no namespace, it is put in `namespace`. */
export function asKind<T extends KubeObject>(
  kind: DeclaredKind<T>,
  object: FileObject,
  namespace?: string,
): T {
  return inField(nameOf(object), () => {
    const given = kindOf(object);
    if (kindText(given) !== kindText(kind)) throw new Error(`it is not a ${kindText(kind)}`);
    if (kind.version && given.version !== kind.version) {
      throw new Error(`its version must be ${kind.version}, not ${given.version}`);
    }
    const { status: _, metadata, ...fields } = object;
    const isNamespaced = kind.scope === 'Namespaced';
    const home = isNamespaced ? (metadata.namespace ?? namespace) : undefined;
    if (isNamespaced && !home) throw new Error('it needs a metadata.namespace');
    const assigned = {
      uid: randomUUID(),
      resourceVersion: '0',
      generation: 1,
      creationTimestamp: timestamp(Date.now()),
    };
    const stated = Object.entries({ ...metadata, namespace: home }).filter(([, value]) => value);
    return trusted<T>({
      ...checked(kind, fields),
      metadata: { ...assigned, ...Object.fromEntries(stated) },
    });
  });
}

function checked({ definition }: DeclaredKind, fields: JsonObject): JsonObject {
  if (!definition) return fields;
  const [version] = listAt(definition.crd(), ['spec', 'versions']);
  const known = pruned(fields, valueAt(version, ['schema', 'openAPIV3Schema']), []);
  return { ...fields, spec: definition.validate(valueAt(known, ['spec'])) };
}

/** Drops the nulls that the server would, and refuses an unknown field as `kubectl apply` does. */
function pruned(value: unknown, schema: unknown, path: readonly (string | number)[]): unknown {
  if (isList(value) && valueAt(schema, ['items'])) {
    return value.map((item, index) => pruned(item, valueAt(schema, ['items']), [...path, index]));
  }
  if (!isRecord(value) || valueAt(schema, ['type']) !== 'object') return value;
  const kept = Object.entries(value).flatMap(([name, field]) => {
    const own = valueAt(schema, ['properties', name]) ?? valueAt(schema, ['additionalProperties']);
    if (!own && !valueAt(schema, ['x-kubernetes-preserve-unknown-fields'])) {
      throw new Error(`${[...path, name].join('.')}: there is no such field`);
    }
    const isDropped = field === null && own && !valueAt(own, ['nullable']);
    return isDropped ? [] : [[name, pruned(field, own, [...path, name])] as const];
  });
  return Object.fromEntries(kept);
}
