// Judges live objects as the operator would, from nothing that the operator has stored but the Jobs
// that it saw complete.
import { fault } from '@deckhands/health';
import { nameOf, Unavailable, type Reader, type Reference } from '@deckhands/kit';
import { ensure, thaw } from '@deckhands/kit/internal';
import {
  ClusterStatusAggregate,
  isAggregate,
  StatusAggregate,
  type Aggregate,
} from '../api/kinds.ts';
import type { SourceSpec } from '../api/source.ts';
import type { Completed } from '../decide/cleaned-up-jobs.ts';
import { pendingIn, SUSPENDED } from '../decide/decision.ts';
import { rowOf, rowsOf, summaryOf, type Row } from '../decide/rows.ts';
import { Evaluator, newProgress, type Progress } from '../observe/evaluator.ts';
import type { Entry } from '../observe/inventory.ts';
import { readMembers } from '../observe/members.ts';
import type { Evidence } from '../observe/observed.ts';
import { explained, observeWith } from '../observe/sources.ts';
import { unjudged } from '../observe/verdict.ts';

/** What one pass of a wait leaves for the next, by aggregate and by source. */
export class Memory {
  readonly progress = new Map<string, Progress>();
  readonly completed = new Map<string, Completed>();
}

const NO_HURRY = { giveWay: () => Promise.resolve(), planning: true };
const FILES: SourceSpec = { name: 'files', impact: 'Critical', minAvailable: '100%', minCount: 0 };

/** One pass over the cluster. It throws `NotSynced` until its reader can answer in full. */
export class Checker {
  readonly reader: Reader;
  readonly #memory: Memory;
  /** The row of each aggregate that has been reached, which is absent while it is being judged. */
  readonly #reached = new Map<string, Row | undefined>();

  constructor(reader: Reader, memory: Memory) {
    this.reader = reader;
    this.#memory = memory;
  }

  /** The objects that files name. */
  async entries(entries: readonly Entry[]): Promise<Row[]> {
    const objects = await readMembers(this.reader, { own: undefined, access: 'user' }, entries);
    const evidence = await explained(this.reader, { is: 'listed', objects });
    return this.#rows({ source: FILES, evidence });
  }

  /** The objects of an aggregate's sources. */
  async aggregate(aggregate: Aggregate): Promise<Row[]> {
    const { uid, generation } = aggregate.metadata;
    if (aggregate.spec.suspend) {
      const faults = unjudged(SUSPENDED.reason, SUSPENDED.message);
      return [rowOf({ object: aggregate, verdict: { faults, outlook: 'hopeless' } })];
    }
    this.#reached.set(uid, undefined);
    const cel = new Evaluator(
      ensure(this.#memory.progress, uid, newProgress),
      generation,
      NO_HURRY,
    );
    const { sources } = await observeWith(this.reader, aggregate, { cel, access: 'user' });
    const rows: Row[] = [];
    for (const each of sources) {
      const hasOwnRules = each.source.rules ?? each.source.maxAge;
      const isInformational = each.source.impact === 'Informational';
      for (const row of this.#rows(each, aggregate)) {
        rows.push({ ...(hasOwnRules ? row : await this.#afresh(row)), isInformational });
      }
    }
    this.#reached.set(uid, summaryOf(aggregate, rows));
    return rows;
  }

  /** The aggregate that is stored under a name, if there is one. */
  async find({
    kind,
    metadata: { namespace, name },
  }: Omit<Reference, 'apiVersion'>): Promise<Aggregate | undefined> {
    const query = { namespace, names: [name] };
    const [found] = await (kind === StatusAggregate.kind
      ? this.reader.list(StatusAggregate, query)
      : this.reader.list(ClusterStatusAggregate, query));
    return found && thaw<Aggregate>(found);
  }

  /** A nested aggregate's status is as old as the operator's last write, so it is judged too. */
  async #afresh(row: Row): Promise<Row> {
    const { object, reason } = row;
    if (!isAggregate(object) || !object.metadata.uid || reason === 'Terminating') return row;
    const { uid } = object.metadata;
    if (!this.#reached.has(uid)) {
      const nested = await this.find(object);
      if (nested?.metadata.uid !== uid)
        throw new Unavailable('Disconnected', `${nameOf(object)} has just gone`);
      this.#reached.set(uid, summaryOf(object, await this.aggregate(nested)));
    }
    const faults = [fault('Degraded', 'Cycle', 'leads back to itself')];
    return this.#reached.get(uid) ?? rowOf({ object, verdict: { faults, outlook: 'hopeless' } });
  }

  #rows(observed: { source: SourceSpec; evidence: Evidence }, aggregate?: Aggregate): Row[] {
    if (pendingIn(observed.evidence))
      throw new Unavailable('NotSynced', 'A source has yet to answer');
    const { name } = observed.source;
    const key = `${aggregate?.metadata.uid} ${name}`;
    const { completed: memory } = this.#memory;
    const stored = aggregate?.status?.sources?.find((each) => each.name === name)?.completed;
    const remembered = memory.has(key) ? memory.get(key) : stored;
    const { rows, completed } = rowsOf(
      observed,
      aggregate?.metadata.namespace,
      Date.now(),
      remembered,
    );
    memory.set(key, completed);
    return rows;
  }
}
