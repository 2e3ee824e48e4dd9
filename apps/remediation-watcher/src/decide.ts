// One pass over a check, as a pure function.
import { compareText, ensure, timestamp } from '@deckhands/kit';
import type { UnhealthyNode } from './api.ts';
import { inStepOrder, isUnfinished, progressOf, type Progress } from './escalation.ts';
import { illnessOf, isDue, isLeftToPlatform, type Illness } from './health.ts';
import { checkHold, Turns } from './holds.ts';
import { isHeldBy, overdueTime, renewalTime, rivalOn } from './lease.ts';
import type { Decision, History, Observed, Patient, Verdict } from './pass.ts';
import { abandon, discharge, relapse } from './recovery.ts';
import { cooldownEnd, minimumHealthy, nextStorm } from './threshold.ts';
import { treat } from './treatment.ts';
import type { Remediation, SeenNode } from './views.ts';

const DOUBT_RECHECK_MS = 5000;

/** Decides what to do about every node of a check, and why. */
export function decide(observed: Observed, history: History): Decision {
  const { now, policy, nodes } = observed;
  const { patients, illnesses } = triage(observed, history.illnesses);
  const unwell = patients.filter(
    ({ node, illness, own, isInDoubt }) => node && (illness || own.length > 0 || isInDoubt),
  );
  const healthy = nodes.length - unwell.length;
  const minimum = minimumHealthy(policy.threshold, nodes.length);
  const isBelowMinimum = healthy < minimum;
  const hasUnhealthyNode = unwell.some(({ illness }) => isDue(illness, now));
  const weather = { isBelowMinimum, hasUnhealthyNode, cooldownMs: policy.stormCooldownMs };
  const storm = nextStorm(history.storm, weather, now);
  const hold = checkHold(observed, patients, isBelowMinimum, storm);
  const turns = new Turns(observed);

  const verdicts = patients.map((patient) => {
    const { name, node, illness, own } = patient;
    const progress = progressOf(own, policy.steps, now);
    const entry = progress && entryFor(patient, progress);
    const verdict: Verdict = { node: name, actions: [], notes: [], wakeAt: [], entry };
    if (!node) abandon(patient, verdict);
    else if (!illness) discharge(observed, patient, node, verdict);
    else {
      const setback = history.setbacks.get(name);
      relapse(patient, verdict);
      treat(
        observed,
        { ...patient, node, illness, progress, checkHold: hold, setback },
        turns,
        verdict,
      );
    }
    tendLease(observed, patient, progress, verdict);
    return verdict;
  });
  const deadlines = [
    ...verdicts.flatMap((verdict) => verdict.wakeAt),
    ...[...history.setbacks.values()].map(({ retryAt }) => retryAt),
    ...observed.doubts.map(({ settlesAt }) =>
      settlesAt > now ? settlesAt : now + DOUBT_RECHECK_MS,
    ),
    storm.phase === 'cooling' ? cooldownEnd(storm.since, policy.stormCooldownMs) : Infinity,
  ];
  // A deadline has passed only strictly after its time.
  const wakeAt = deadlines.reduce((a, b) => Math.min(a, b)) + 1;
  return { observed, healthy, minimum, storm, illnesses, hold, verdicts, wakeAt };
}

/** Picks out the nodes that need thought. This is all the work that a healthy node causes. */
function triage(
  { now, policy, platform, nodes, remediations, leases = new Map(), doubts }: Observed,
  earlier: History['illnesses'],
): { patients: Patient[]; illnesses: Map<string, Illness> } {
  const objects = new Map<string, Remediation[]>();
  for (const object of remediations) ensure(objects, object.node, () => []).push(object);
  const isOwn = ({ check }: { check: string | undefined }): boolean => check === policy.check;
  const inDoubt = new Set(doubts.filter(isOwn).map(({ node }) => node));
  const attached = new Set([...inDoubt, ...remediations.filter(isOwn).map(({ node }) => node)]);
  for (const [name, lease] of leases) if (isHeldBy(lease, policy.check)) attached.add(name);

  const patients: Patient[] = [];
  const illnesses = new Map<string, Illness>();
  const admit = (name: string, node?: SeenNode, illness?: Illness): void => {
    const all = objects.get(name) ?? [];
    const own = inStepOrder(all.filter(isOwn), policy.steps);
    const foreign = all.filter((object) => !isOwn(object));
    patients.push({ name, node, illness, own, foreign, isInDoubt: inDoubt.has(name) });
  };
  for (const node of nodes) {
    const { name, uid } = node.metadata;
    const illness = isLeftToPlatform(node, platform)
      ? undefined
      : illnessOf(node, policy.unhealthy, earlier.get(uid), now);
    if (illness) illnesses.set(uid, illness);
    if (attached.delete(name) || illness || node.isConfirmedHealthy) admit(name, node, illness);
  }
  for (const name of attached) admit(name);

  const dueAt = ({ illness }: Patient): number => illness?.dueAt ?? now;
  patients.sort((a, b) => dueAt(a) - dueAt(b) || compareText(a.name, b.name));
  return { patients, illnesses };
}

/** Keeps a node's lease for as long as a remediator may act, whatever holds the check back. */
function tendLease(
  { now, policy, leases }: Observed,
  { name, node, illness, isInDoubt }: Patient,
  progress: Progress | undefined,
  { actions, wakeAt }: Verdict,
): void {
  if (!leases || actions.some(({ type }) => type === 'start')) return;
  const lease = leases.get(name);
  const held = isHeldBy(lease, policy.check) ? lease : undefined;
  const isOverdue = progress && now > overdueTime(progress);
  if (!progress || (isOverdue && !(illness && isUnfinished(progress.current)))) {
    const because = progress ? 'it is overdue' : 'its node has no remediation';
    if (held && !isInDoubt) actions.push({ type: 'releaseLease', lease: held, because });
    return;
  }
  if (!isOverdue) wakeAt.push(overdueTime(progress));
  if (!node) return;

  const { termMs } = progress.timing;
  const dueAt = held ? renewalTime(held, termMs) : rivalOn(lease, policy.check, now)?.until;
  if (dueAt !== undefined && dueAt >= now) wakeAt.push(dueAt);
  else if (!actions.some(({ type }) => type === 'remove')) {
    actions.push({ type: 'holdLease', node, termMs, because: 'its node is under remediation' });
  }
}

function entryFor({ name, own, illness }: Patient, { isOver, endsAt }: Progress): UnhealthyNode {
  const remediations = own.map((object, index) => {
    const { apiVersion, kind, metadata } = object;
    // An object that succeeded is never annotated, though its step ends like any other.
    const unmarkedEnd = illness && isOver && object.succeeded ? endsAt : undefined;
    const endedAt = object.timedOutAt ?? own[index + 1]?.createdAt ?? unmarkedEnd;
    const { namespace, uid } = metadata;
    return {
      resource: { apiVersion, kind, name: metadata.name, namespace, uid },
      started: timestamp(object.createdAt),
      timedOut: endedAt === undefined ? undefined : timestamp(endedAt),
      templateName: object.template,
    };
  });
  return { name, remediations };
}
