import { trusted } from '../api/json.ts';
import type { Kind } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Resource } from '../client/discovery.ts';
import type { RequestOptions } from '../client/transport.ts';
import { edited, type Edit } from './edit.ts';
import { guardedWrite, type PatchClient, type PatchResult } from './guarded-write.ts';
import { ModelShapes } from './model-shape.ts';

/** An object as `@kubernetes/client-node` returns it. It need not say what kind it is. */
export interface Model {
  readonly metadata?: {
    readonly name?: string | undefined;
    readonly namespace?: string | undefined;
    readonly uid?: string | undefined;
    readonly creationTimestamp?: unknown;
  };
}

/**
 * `edit` for a client-node model, whose draft has that library's dates and field names. A model has
 * already lost the fields that the library does not know, so the object is read again first.
 */
export async function editModel<M extends Model>(
  client: PatchClient,
  kind: Kind,
  model: M,
  change: Edit<NoInfer<M>>,
  options: RequestOptions = {},
): Promise<PatchResult<M>> {
  const { name, namespace, uid, creationTimestamp } = model.metadata ?? {};
  if (!name || !uid)
    throw new Error(`This ${kind.kind} has no name or uid; read it before you change it`);
  const live = await client.get(kind, { name, namespace }, options);
  if (live?.metadata.uid !== uid) return { outcome: 'gone' };

  // The calling program has loaded it already, and others should not pay for it.
  const shapes = new ModelShapes(await import('@kubernetes/client-node'));
  const type = modelNames(await client.resource(kind, options)).find((each) => shapes.has(each));
  // Of a custom resource, the library converts at most the metadata.
  const metadataType = type || creationTimestamp instanceof Date ? 'V1ObjectMeta' : 'any';
  const converted = <T>(direction: 'toModel' | 'toWire', { metadata, ...rest }: Model): T =>
    trusted({
      ...trusted<object>(shapes[direction](rest, type ?? 'any')),
      metadata: shapes[direction](metadata, metadataType),
    });

  const desire = (latest: KubeObject): KubeObject =>
    converted(
      'toWire',
      edited(() => converted<M>('toModel', latest), change),
    );
  const { outcome, object } = await guardedWrite(client, live, desire, options);
  return object ? { outcome, object: converted('toModel', object) } : { outcome };
}

/** Such as `V1Deployment` or `CoreV1Event`. A custom kind has none, whatever it is called. */
function modelNames({ group, version, kind }: Resource): string[] {
  if (group.includes('.') && !group.endsWith('.k8s.io')) return [];
  const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
  const plain = capitalized(version) + kind;
  return [capitalized(group.split('.')[0] || 'core') + plain, plain];
}
