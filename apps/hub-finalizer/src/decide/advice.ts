// What to do about a stuck deletion, and what the shortcut would cost.
import { nameOf } from '@deckhands/kit';
import { knownFinalizer } from '../observe/why/finalizers.ts';
import type { Deletion, Evidence, Finalizer, Hold, Refusal } from '../observe/why/deletion.ts';

/** The causes, with those first whose repair may clear the others. */
const CAUSES = [
  'DeadService',
  'Cycle',
  'ControllerDown',
  'GuardGone',
  'ControllerNotFound',
  'NodeDown',
  'InUse',
  'GuardStalled',
  'Failure',
  'ControllerBusy',
  'Pending',
] as const;

export interface Step {
  readonly cause: (typeof CAUSES)[number];
  readonly message: string;
  /** A command that only reads, and shows more. */
  readonly command?: string | undefined;
}

/** What removing a finalizer by hand would leave behind. */
export interface Leak {
  readonly finalizer: string;
  readonly message: string;
}

/** The step that is most likely to help, of those that skip no clean-up. */
export function nextStepFor(deletion: Deletion): Step | undefined {
  const steps = stepsFor(deletion);
  return CAUSES.flatMap((cause) => steps.find((step) => step.cause === cause) ?? [])[0];
}

/** One for each finalizer in the tree. */
export function leaksOf(deletion: Deletion): Leak[] {
  const leaks = deletion.holds.flatMap((hold) => [
    ...(hold.type === 'Finalizer'
      ? [{ finalizer: hold.name, message: leakOf(hold, deletion) }]
      : []),
    ...('waitsFor' in hold ? hold.waitsFor.flatMap(leaksOf) : []),
  ]);
  return [...new Map(leaks.map((leak) => [leak.finalizer, leak])).values()];
}

function leakOf({ name, guard, controller }: Finalizer, { kind }: Deletion): string {
  if (guard?.isGone) return 'nothing, unless something still needs the object';
  if (guard) return `whatever still depends on the ${kind} loses it`;
  const unknown = `whatever ${controller.name} made for the ${kind} stays, in the cluster or outside it`;
  return knownFinalizer(name)?.leak ?? unknown;
}

/** A Deletion or Evidence as messages name it. */
export function titleOf({ kind, namespace, name }: Deletion | Evidence): string {
  return nameOf({ apiVersion: '', kind, metadata: { namespace, name } });
}

function stepsFor(deletion: Deletion): Step[] {
  if (deletion.notFollowed !== 'Cycle')
    return deletion.holds.flatMap((hold) => stepsAt(hold, deletion));
  const message = `${titleOf(deletion)} waits for itself, so waiting will not help. Edit or force-release a guard in the loop, or remove the owner reference that closes it.`;
  return [{ cause: 'Cycle', message }];
}

function stepsAt(hold: Hold, held: Deletion): Step[] {
  switch (hold.type) {
    case 'APIService':
    case 'Webhook': {
      const server = hold.service ? `the Service ${hold.service}` : `the webhook ${hold.name}`;
      const otherwise = hold.registration.startsWith('crd/')
        ? ''
        : ` If it was uninstalled for good, delete ${hold.registration}.`;
      const message = `Bring back what serves ${server}.${otherwise}`;
      return [{ cause: 'DeadService', message, command: kubectl('describe', hold.registration) }];
    }
    case 'Kubelet': {
      const command = kubectl('describe', `node/${hold.node}`);
      if (hold.state !== 'NotReady') {
        const who = hold.state === 'Gone' ? 'Kubernetes to collect it' : 'its containers to stop';
        return [
          {
            cause: 'Pending',
            message: `${titleOf(held)} is waiting for ${who}.`,
            command: describe(held),
          },
        ];
      }
      const message = `Bring the node ${hold.node} back, or delete the Node once you know that its machine is off. Forcing the Pod out could leave it running beside its replacement.`;
      return [{ cause: 'NodeDown', message, command }];
    }
    case 'Failure':
      return [
        {
          cause: 'Failure',
          message: `Mend the error that ${titleOf(held)} reports.`,
          command: describe(held),
        },
      ];
    default:
      return [
        ...hold.waitsFor.flatMap((each) => [...inUse(hold, held, each), ...stepsFor(each)]),
        ...forGuard(hold, held),
        ...(hold.type === 'Finalizer' ? [forController(hold, held)] : []),
      ];
  }
}

/** These finalizers wait for objects that nothing is going to delete. */
function inUse(hold: Finalizer | Refusal, held: Deletion, user: Deletion): Step[] {
  const isPassive =
    hold.guard !== undefined || ('name' in hold && hold.name.endsWith('-protection'));
  if (!isPassive || user.deletionTimestamp) return [];
  const message = `${titleOf(held)} is still needed by ${titleOf(user)}. If that is no longer wanted, delete it or change whatever makes it.`;
  return [{ cause: 'InUse', message, command: describe(user) }];
}

function forGuard({ guard }: Finalizer | Refusal, held: Deletion): Step[] {
  if (!guard) return [];
  if (guard.isGone) {
    const message = `The guard ${guard.name} has gone, so nothing will release ${titleOf(held)}. Check that nothing needs it, and then remove that guard's finalizer or labels by hand.`;
    return [{ cause: 'GuardGone', message, command: describe(held) }];
  }
  const command = kubectl('describe', `deletionguard/${guard.name}`);
  if (guard.problem)
    return [
      { cause: 'GuardStalled', message: `Mend the guard ${guard.name}: ${guard.problem}`, command },
    ];
  return [{ cause: 'Pending', message: `Wait for the guard ${guard.name}.`, command }];
}

function forController({ name, controller, waitsFor, guard }: Finalizer, held: Deletion): Step {
  const { state, evidence } = controller;
  const task = `remove ${name} from ${titleOf(held)}`;
  const at = (verb: string): string | undefined =>
    evidence &&
    kubectl(verb, `${evidence.kind.toLowerCase()}/${evidence.name}`, evidence.namespace);
  if (state === 'Down' && !guard?.isGone) {
    const message = `Get ${controller.name} running again. It should then clean up, and ${task}.`;
    return { cause: 'ControllerDown', message, command: at('describe') };
  }
  if (state === 'NotFound') {
    const message = `Install ${controller.name} again, or start it if it runs outside the cluster. It should then clean up, and ${task}.`;
    return { cause: 'ControllerNotFound', message, command: describe(held) };
  }
  const message = `Read the log of ${controller.name}, which has yet to ${task}.`;
  const command = evidence && evidence.kind !== 'Lease' ? at('logs') : describe(held);
  return { cause: waitsFor.length > 0 ? 'Pending' : 'ControllerBusy', message, command };
}

function describe({ resource, name, namespace }: Deletion): string {
  return kubectl('describe', `${resource}/${name}`, namespace);
}

/** People paste these, and some kinds' names can hold anything. */
function kubectl(verb: string, object: string, namespace?: string): string {
  const word = /^[-\w./:]+$/.test(object)
    ? object
    : `'${object.replaceAll("'", String.raw`'\''`)}'`;
  return `kubectl ${verb} ${word}${namespace ? ` -n ${namespace}` : ''}`;
}
