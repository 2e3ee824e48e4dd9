// What an AWSCluster must come to say, once its identity is right and nothing is paused.
import { hasAnnotation, hasFinalizer, isTerminating, type AnyObject } from '@deckhands/kit';
import { LEFTOVERS, type Cloud } from './cloud.ts';
import * as world from './objects.ts';
import { HEALTHY, OPT_IN, READY, RECORD, RELEASED } from './objects.ts';

/** For each condition that is the operator's, what it must say. `undefined` is absence. */
type Wanted = Record<string, string | undefined>;

/** How an AWSCluster differs from that. */
export function mistakesOn(object: AnyObject, cloud: Cloud, isDenied: boolean): string[] {
  const { name } = object.metadata;
  const wanted = isDenied
    ? { [HEALTHY]: 'AccessDenied', [READY]: 'AccessDenied' }
    : (isTerminating(object) ? inTeardown : inLife)(object, cloud);
  const mistakes = Object.entries(wanted).flatMap(([type, right]) => {
    const said = world.saidBy(object, type);
    return said === right ? [] : [`${type} says ${said}, not ${right}`];
  });
  const isHeld = hasFinalizer(object, OPT_IN);
  const isDone = world.saidBy(object, RELEASED) === 'True' && world.hasCapaFinished(object);
  if (isHeld && (isDone || world.isExcused(object))) mistakes.push('the finalizer is still there');
  if (!isHeld && world.isLabelled(object) && !isTerminating(object)) mistakes.push('no finalizer');
  if (cloud.has(name, 'api') && !hasAnnotation(object, RECORD)) mistakes.push('no record');
  return mistakes.map((mistake) => `${name}: ${mistake}`);
}

function inLife(object: AnyObject, cloud: Cloud): Wanted {
  const { name } = object.metadata;
  const [missing, failed] = hasAnnotation(object, RECORD)
    ? ['NotFound', 'LoadBalancerFailed']
    : ['Provisioning', 'WaitForDNSName'];
  const serving = cloud.has(name, 'stopped target') ? 'Degraded' : 'True';
  const health = cloud.has(name, 'target') ? serving : 'NoHealthyTargets';
  const [healthy, ready] = cloud.has(name, 'api') ? [health, 'True'] : [missing, failed];
  const isOurs = world.isExternal(object) && world.isLabelled(object);
  return { [HEALTHY]: healthy, [READY]: isOurs ? ready : undefined, [RELEASED]: undefined };
}

function inTeardown(object: AnyObject, cloud: Cloud): Wanted {
  const { name } = object.metadata;
  const isSeen = hasAnnotation(object, RECORD);
  const gone = isSeen ? 'Deleted' : 'NeverSeen';
  const api = cloud.has(name, 'api') ? 'Deleting' : gone;
  const isLeft = LEFTOVERS.some((part) => cloud.has(name, part));
  const released = isSeen ? 'True' : 'NeverSeen';
  const isRepair = world.hasCapaFinished(object) && api === 'Deleted';
  const isOurs = isRepair || (world.isExternal(object) && world.isLabelled(object));
  return {
    [HEALTHY]: api,
    [RELEASED]: isLeft ? 'ResourcesRemain' : released,
    ...(isOurs && { [READY]: api }),
  };
}
