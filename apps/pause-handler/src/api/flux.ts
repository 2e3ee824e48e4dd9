// Flux reports a suspended generation only on a Kustomization that is, or becomes, ready. One that
// was cut off in mid-run stays Unknown, but still answers a request to reconcile.
import { conditionsOf, getCondition, textAt, valueAt } from '@deckhands/kit';
import type { ReadObject } from './object.ts';

export const REQUEST_PATH = ['metadata', 'annotations', 'reconcile.fluxcd.io/requestedAt'];

/** A request of ours has the generation that it is about, and then any request that it replaced. */
const OURS = /^pause-handler\/\d+(?:\/(.*))?$/s;

/** The request that would have Flux acknowledge this generation. */
export function requestFor(object: ReadObject): string {
  const earlier = earlierRequest(object);
  return `pause-handler/${object.metadata.generation}${earlier === undefined ? '' : `/${earlier}`}`;
}

/** The last request that was not ours. */
export function earlierRequest(object: ReadObject): string | undefined {
  const request = textAt(object, REQUEST_PATH);
  const ours = OURS.exec(request ?? '');
  return ours ? ours[1] : request;
}

export function awaitGeneration(object: ReadObject): string | undefined {
  const observed = Number(valueAt(object, ['status', 'observedGeneration']));
  return observed >= (object.metadata.generation ?? 0) ? undefined : 'status.observedGeneration';
}

export function readyOf(object: ReadObject): string {
  return getCondition(conditionsOf(object), 'Ready')?.status ?? 'False';
}

export function awaitKustomization(object: ReadObject): string | undefined {
  const hasAnswered = textAt(object, ['status', 'lastHandledReconcileAt']) === requestFor(object);
  return hasAnswered || readyOf(object) === 'False' ? undefined : awaitGeneration(object);
}
