// What kubelets, remediators and administrators do.
import { nameOf, reference, setCondition } from '@deckhands/kit';
import { Pod } from '@deckhands/kit/kinds';
import type { Play, Stage } from '../../scenario.ts';
import type { Controls } from './controls.ts';
import { replaceMachines, toggleCordon } from './node-actions.ts';
import {
  CHECK_NAMES,
  CONTROL_PLANE,
  EXCLUDE,
  inventory,
  labelsOf,
  MACHINES,
  NODES,
  remediationsIn,
  statusOf,
  WORKERS,
} from './objects.ts';

/** The storm's actions. Most lift a hold, or the operator would rarely be free to act. */
export function actionsOf(stage: Stage, hands: Controls): Play['actions'] {
  const { user, random, history, note } = stage;
  const flip = (nodes: readonly [string, ...string[]]) => () =>
    hands.setReady([random.pick(nodes)], random.chance(0.5), random.chance(0.2) ? 0 : undefined);
  return {
    'a worker changes': flip(WORKERS),
    'a control-plane node changes': flip(CONTROL_PLANE),
    'a machine changes': flip(MACHINES),
    'kubelets and Karpenter catch up': () => replaceMachines(stage, hands),
    'an administrator cordons a machine, or uncordons it': () => toggleCordon(stage),
    'the control plane changes at once': () => hands.setReady(CONTROL_PLANE, random.chance(0.4)),
    'the workers recover': () => hands.setReady(WORKERS, true),
    'two workers fail': () => hands.setReady(random.shuffled(WORKERS).slice(0, 2), false),
    'a node is excluded, or no longer': () =>
      hands.label(random.pick(NODES), { [EXCLUDE]: random.chance(0.3) ? 'true' : null }),
    'a worker leaves its check, or returns': () =>
      hands.label(random.pick(WORKERS), { workers: random.chance(0.15) ? null : 'true' }),
    'a check is paused, or none': () =>
      random.chance(0.3)
        ? hands.setPaused([random.pick(CHECK_NAMES)], true)
        : hands.setPaused(CHECK_NAMES, false),
    'another operator takes a lease': () => hands.lease(random.pick(NODES), 1),
    'what is missing is put back': () => hands.restock(),
    async 'a remediator reports'() {
      const chosen = random.pick(
        remediationsIn(history.now).filter(({ check }) => check !== 'machines'),
      );
      if (!chosen || statusOf(chosen.object, 'Succeeded')) return;
      const status = random.chance(0.3);
      const conditions = setCondition([], { type: 'Succeeded', status, reason: 'Reported' });
      await user.patch(
        chosen.object,
        { merge: { status: { conditions } } },
        { subresource: 'status' },
      );
      if (status) await hands.setReady([chosen.node], true);
    },
    async recreate() {
      const object = random.pick(inventory());
      if (!object) return;
      note(`The object is ${nameOf(object)}`);
      await user.delete({ ...object, metadata: { name: '', ...object.metadata } });
      await user.create(object);
    },
  };
}

/** Leaves two control-plane nodes competing, one worker in need of remediation, one excluded, and two machines ill. */
export async function finish(stage: Stage, hands: Controls): Promise<void> {
  const ill = ['cp1', 'cp3', 'w3', 'w4', 'm1', 'm2'];
  await stage.history.caughtUp();
  await replaceMachines(stage, hands);
  // No kubelet would confirm its end, and m2 must be left with nothing to wait for.
  const pod = reference(Pod, { namespace: 'default', name: 'web-m2' });
  await stage.user.delete(pod, { gracePeriodSeconds: 0 });
  await hands.setPaused(CHECK_NAMES, false);
  for (const name of NODES) {
    await hands.label(name, { ...labelsOf(name), [EXCLUDE]: name === 'w4' ? 'true' : null });
    await hands.setReady([name], !ill.includes(name));
  }
}
