// What `why` prints.
import { listed, truncate, type Block, type Line, type Tree } from '@deckhands/kit';
import { titleOf, type Leak, type Step } from '../decide/advice.ts';
import type {
  Controller,
  DeadService,
  Deletion,
  GuardState,
  Hold,
  Unseen,
  Wait,
} from '../observe/why/deletion.ts';

export interface Explanation {
  readonly deletion: Deletion;
  readonly unseen: readonly Unseen[];
  readonly next: Step | undefined;
  readonly leaks: readonly Leak[];
}

export interface Overview {
  /** The oldest first. */
  readonly terminating: readonly (Omit<Deletion, 'holds'> & { finalizers: readonly string[] })[];
  readonly deadApis: readonly DeadService[];
  readonly unseen: readonly Unseen[];
}

const bad = (text: string) => ({ text, tone: 'bad' }) as const;
const doubtful = (text: string) => ({ text, tone: 'warning' }) as const;

export function printAnswer(answer: Explanation | Overview): Block[] {
  const sections = 'deletion' in answer ? explanation(answer) : overview(answer);
  return sections
    .filter((each) => each.length > 0)
    .flatMap((each, at) => (at ? ['', ...each] : each));
}

function explanation({ deletion, unseen, next, leaks }: Explanation): Block[][] {
  return [
    [treeOf(deletion)],
    gaps(unseen),
    next ? [`Next step: ${next.message}`, ...(next.command ? [`  ${next.command}`] : [])] : [],
    leaks.length > 0
      ? [
          'If you remove a finalizer by hand:',
          ...leaks.map((it) => `  ${it.finalizer}: ${it.message}.`),
        ]
      : [],
  ];
}

function overview({ terminating, deadApis, unseen }: Overview): Block[][] {
  const rows = terminating.map(
    ({ namespace = '', resource, name, deletionTimestamp, finalizers }) => [
      namespace,
      `${resource}/${name}`,
      ageOf(deletionTimestamp),
      listed(finalizers, 3),
    ],
  );
  const table = { columns: ['NAMESPACE', 'OBJECT', 'TERMINATING', 'FINALIZERS'], rows };
  const isComplete = unseen.length + deadApis.length === 0;
  return [
    [rows.length > 0 ? table : `Nothing ${isComplete ? '' : 'that could be seen '}is stuck.`],
    [...deadApis.map(branchOf), ...gaps(unseen)],
  ];
}

function treeOf(deletion: Deletion): Tree {
  const { deletionTimestamp: since, holds, notFollowed } = deletion;
  const state = since ? `terminating for ${ageOf(since)}` : 'not deleted';
  const notes = { Cycle: bad(', and waits for itself'), Limit: ', and is not followed here' };
  const label = [`${titleOf(deletion)} is ${state}`, notFollowed ? notes[notFollowed] : ''];
  return { label, children: holds.map(branchOf) };
}

function branchOf(hold: Hold): Tree {
  switch (hold.type) {
    case 'Finalizer': {
      const { name, guard, controller } = hold;
      const owner = guard ? [' of ', ...guardText(guard)] : [];
      return waiting([`finalizer ${name}`, ...owner, ': ', ...controllerText(controller)], hold);
    }
    case 'Refusal':
      return waiting(['deletion is refused by ', ...guardText(hold.guard)], hold);
    case 'Kubelet': {
      const states = {
        Ready: 'is ready',
        NotReady: bad('is not ready'),
        Gone: bad('has gone'),
        Unknown: doubtful('could not be read'),
      };
      return {
        label: [`its node ${hold.node} must confirm that it has stopped, and `, states[hold.state]],
      };
    }
    case 'Failure':
      return { label: doubtful(truncate(hold.message, 600)) };
    default:
      return { label: [`${hold.type} ${hold.name} `, bad('is dead'), `: ${hold.message}`] };
  }
}

type Spans = Extract<Line, readonly unknown[]>;

function waiting(label: Spans, { waitsFor, more }: Wait): Tree {
  return {
    label,
    children: [...waitsFor.map(treeOf), ...(more > 0 ? [{ label: `and ${more} more` }] : [])],
  };
}

function guardText({ name, isGone, problem }: GuardState): Spans {
  if (isGone) return [`the guard ${name}, `, bad('which has gone')];
  return [`the guard ${name}`, problem ? doubtful(` (${truncate(problem, 600)})`) : ''];
}

function controllerText({ name, state, evidence }: Controller): Spans {
  const states = {
    Running: { text: 'is running', tone: 'good' },
    Down: bad('is down'),
    NotFound: bad('was not found in the cluster'),
    Unknown: doubtful('may or may not be running'),
  } as const;
  return [
    `probably ${name}, which `,
    states[state],
    evidence ? ` (${titleOf(evidence)} ${evidence.message})` : '',
  ];
}

function gaps(unseen: readonly Unseen[]): Line[] {
  const where = ({ resource, namespace }: Unseen): string =>
    namespace ? `${resource} in ${namespace}` : resource;
  const forbidden = unseen.filter(({ isForbidden }) => isForbidden).map(where);
  const failed = unseen.filter(({ isForbidden }) => !isForbidden);
  return [
    ...(forbidden.length > 0 ? [`Not allowed to see: ${listed(forbidden, 10)}`] : []),
    ...failed
      .slice(0, 10)
      .map((each) => `Could not read ${where(each)}: ${truncate(each.message, 300)}`),
    ...(failed.length > 10 ? [`Could not read ${failed.length - 10} more kinds`] : []),
  ].map(doubtful);
}

/** In its largest unit. A Pod's deletionTimestamp is the end of its grace period, so can lie ahead. */
function ageOf(time = ''): string {
  const seconds = Math.max((Date.now() - Date.parse(time)) / 1000, 0);
  const units = [
    [86_400, 'd'],
    [3600, 'h'],
    [60, 'm'],
  ] as const;
  const [size, unit] = units.find(([each]) => seconds >= 2 * each) ?? [1, 's'];
  return `${Math.floor(seconds / size)}${unit}`;
}
