import type { Frozen } from '../api/json.ts';
import { kindOf } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Reads } from './context.ts';

/**
 * Reads an object's metadata live. It gives `undefined` if the object has gone, been replaced, or
 * got a new generation, as it does with a new spec or a deletion.
 */
export async function liveIfUnedited(
  { live }: Pick<Reads, 'live'>,
  object: Frozen<KubeObject>,
): Promise<Frozen<KubeObject> | undefined> {
  const { uid, generation } = object.metadata;
  const found = await live.get(kindOf(object), object.metadata, { metadataOnly: true });
  return found?.metadata.uid === uid && found.metadata.generation === generation
    ? found
    : undefined;
}
