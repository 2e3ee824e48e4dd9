// Events about nodes. Each goes on its Node, and on the check too, which sums up a crowd in one.
import { listed, nameOf } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { Outcome } from '../act/outcome.ts';
import type { EventReport } from '../api/reasons.ts';
import { isStarting, type Decision, type Target } from '../decide/decision.ts';
import { announce, type CheckContext } from './conditions.ts';

interface NodeEvent {
  readonly target: Target;
  readonly event: EventReport;
  /** Another Event of the run says this too. */
  readonly isImplied?: boolean;
}

/** A check gets an Event of its own for each of this many nodes. */
const FEW_NODES = 3;

/** Says what is new about a check's nodes. */
export class Herald {
  #said = new Set<string>();

  /** Tells why a run acted, and what it did. */
  tellActions(ctx: CheckContext, { byNode }: Decision, outcomes: readonly Outcome[]): void {
    const done = new Set(
      outcomes.filter(({ result }) => result === 'done').map(({ action }) => action),
    );
    const news = byNode.flatMap(({ target, actions, events }): NodeEvent[] => {
      const deeds = actions
        .filter((action) => done.has(action))
        .flatMap((action) => eventFor(target, action) ?? []);
      const hasStarted = deeds.some(({ reason }) => reason === 'RemediationCreated');
      const causes = events
        .filter((event) => this.#isNews(event))
        .map((event) => ({
          target,
          event,
          isImplied: hasStarted && event.reason === 'DetectedUnhealthy',
        }));
      return [...causes, ...deeds.map((event) => ({ target, event }))];
    });
    send(ctx, news);
  }

  /** Tells how things are at the end of a run, and forgets what no longer holds. */
  tellState(ctx: CheckContext, { byNode }: Decision): void {
    const news = byNode
      .filter((decided) => !isStarting(decided))
      .flatMap(({ target, events }) => events.map((event) => ({ target, event })))
      .filter(({ event }) => this.#isNews(event));
    send(ctx, news);
    const standing = byNode.flatMap(({ events }) => events.map(({ message }) => message));
    this.#said = new Set(standing.filter((message) => this.#said.has(message)));
  }

  #isNews({ message }: EventReport): boolean {
    return !this.#said.has(message) && Boolean(this.#said.add(message));
  }
}

/** A check's herald before its first run. */
export function newHerald(): Herald {
  return new Herald();
}

function eventFor({ name }: Target, action: Outcome['action']): EventReport | undefined {
  if (action.type === 'start') {
    const message = `Created ${nameOf(action.address)} for node ${name}, which has ${action.period.states[0]?.name}`;
    return { reason: 'RemediationCreated', message };
  }
  if (action.type !== 'remove' && action.type !== 'adopt') return undefined;
  const [reason, verb] =
    action.type === 'remove'
      ? (['RemediationRemoved', 'Deleted'] as const)
      : (['RemediationAdopted', 'Adopted'] as const);
  return {
    reason,
    message: `${verb} ${nameOf(action.object)} for node ${name}: ${action.because}`,
  };
}

function send(ctx: CheckContext, news: readonly NodeEvent[]): void {
  const groups = new Map<string, NodeEvent[]>();
  for (const each of news) {
    const { target, event, isImplied } = each;
    ensure(groups, `${event.type} ${event.reason}`, () => []).push(each);
    // A plan has no other place to look, and needs each line once.
    if (ctx.planning) announce(ctx, event);
    else if (target.node && !isImplied) announce(ctx, { ...event, about: target.node });
  }
  for (const group of ctx.planning ? [] : groups.values()) {
    const events = group.length > FEW_NODES ? summaryOf(group) : group.map(({ event }) => event);
    for (const event of events) announce(ctx, event);
  }
}

function summaryOf(group: readonly NodeEvent[]): EventReport[] {
  const [first, ...others] = group.filter(({ isImplied }) => !isImplied);
  if (!first) return [];
  const rest = listed(
    others.map(({ target }) => target.name),
    10,
  );
  return [{ ...first.event, message: first.event.message + (rest && `. Likewise for ${rest}`) }];
}
