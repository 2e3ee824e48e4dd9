// What the manual promises of each write.
import {
  conditionsOf,
  getCondition,
  hasAnnotation,
  hasFinalizer,
  type AnyObject,
} from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import { isOf } from '../../history/moment.ts';
import type { Invariant, Play, Step } from '../../scenario.ts';
import type { AwsLink } from './aws-link.ts';
import { LEFTOVERS, type Cloud, type Part } from './cloud.ts';
import * as world from './objects.ts';
import { HEALTHY, OPT_IN, READY, RELEASED, saidBy } from './objects.ts';

/** One of the operator's writes to an AWSCluster. */
interface Write extends Step {
  readonly old: AnyObject;
  readonly name: string;
  readonly sentAt: number;
  /** Whether it is this write that makes a condition say so. */
  readonly says: (type: string, said: string) => boolean;
}

export function invariantsOver(cloud: Cloud, { proxy, pollStart }: AwsLink): Play['invariants'] {
  /** What existed at the write, and all the way back to `since`. */
  const standing = (
    { name, sentAt }: Write,
    parts: readonly Part[],
    since = sentAt,
  ): true | string => {
    const part = parts.find((each) => cloud.hadThroughout(name, each, since, sentAt));
    return part === undefined || `${name} still had its ${part}`;
  };

  return {
    'no Deleted while the load balancer exists': ofWrites((write) => {
      // Nothing is created once CAPA has finished, and only then is this one written: it has no window.
      if (write.says(READY, 'Deleted')) return standing(write, ['api']);
      return write.says(HEALTHY, 'Deleted')
        ? standing(write, ['api'], pollStart(write))
        : undefined;
    }),

    'no release while something is left': ofWrites((write) =>
      write.says(RELEASED, 'True')
        ? standing(write, vouchedFor(write.object), pollStart(write))
        : undefined,
    ),

    'no Ready on evidence known to be missing': ofWrites((write) => {
      const { name, says, sentAt } = write;
      const isServing = says(HEALTHY, 'True') || says(HEALTHY, 'Degraded');
      if (!isServing && !says(READY, 'True')) return undefined;
      const part = isServing ? 'target' : 'api';
      return cloud.mayHaveHad(name, part, pollStart(write), sentAt) || `${name} had no ${part}`;
    }),

    'the finalizer stays until nothing is left and that is saved': ofWrites((write) => {
      const { type, old, object, name } = write;
      const isLifted =
        hasFinalizer(old, OPT_IN) && (type === 'DELETED' || !hasFinalizer(object, OPT_IN));
      if (!isLifted) return undefined;
      if (world.isExcused(old)) return true;
      const isSaved = saidBy(old, RELEASED) === 'True' && saidBy(old, READY) === 'Deleted';
      return isSaved ? standing(write, vouchedFor(old)) : `${name} had no saved release`;
    }),

    'LoadBalancerReady is left to CAPA until it has finished': ofWrites(({ old, object, name }) => {
      if (world.isExternal(old) || world.hasCapaFinished(old)) return undefined;
      const [was, is] = [old, object].map((each) => getCondition(conditionsOf(each), READY));
      return jsonEqual(was, is) || `that of ${name} was changed`;
    }),

    'a paused AWSCluster is not written': ofWrites(
      ({ old, name }) => !hasAnnotation(old, PAUSED_ANNOTATION) || `${name} was`,
    ),

    'no AWS credential or external id reaches an object': ({ request }) => {
      if (!request) return undefined;
      const granted = proxy.calls.filter(({ sessionToken }) => sessionToken);
      const secrets = new Set(granted.flatMap((call) => [call.accessKeyId, call.sessionToken]));
      return (
        ![world.EXTERNAL_ID, ...secrets].some((secret) => request.body.includes(secret)) ||
        'one did'
      );
    },
  };
}

/** A denial that meets the first call to EC2 looks like an old policy, and the release says so. */
function vouchedFor(object: AnyObject): readonly Part[] {
  const { message = '' } = getCondition(conditionsOf(object), RELEASED) ?? {};
  return message.includes('Cannot see security groups') ? ['api', 'service'] : LEFTOVERS;
}

function ofWrites(judge: (write: Write) => ReturnType<Invariant>): Invariant {
  return (step) => {
    const { request, old, object } = step;
    if (!request || !old || !isOf(world.AWSCluster, object)) return undefined;
    const says = (type: string, said: string): boolean =>
      saidBy(object, type) === said && saidBy(old, type) !== said;
    return judge({ ...step, old, name: object.metadata.name, sentAt: request.arrivedAt, says });
  };
}
