// A draft's conditions, and the rule that none may claim more than some run has found.
import type { Condition } from '../api/condition.ts';
import { isList, jsonEqual, listAt, setValueAt, trusted, valueAt } from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import { messageOf } from '../api/text.ts';
import { InvalidField } from '../api/problem.ts';
import { Unavailable } from '../cache/unavailable.ts';
import { withEntry } from '../conditions/entry.ts';
import {
  conditionsOf,
  getCondition,
  removeCondition,
  setCondition,
  type ConditionUpdate,
} from '../conditions/list.ts';
import { summarize } from '../conditions/summarize.ts';
import { Unconfirmed } from './confirm.ts';
import type { OwnedConditions } from './context.ts';
import type { Controller } from './definition.ts';
import { ReconcileTimeout, TerminalError } from './errors.ts';

/** Unfiltered, because another writer's entry must survive however odd it is. */
type List = readonly Condition[];

/** Edits the conditions of one run's draft. */
export class DraftConditions {
  readonly #controller: Controller;
  readonly #draft: KubeObject;
  /** The object as the run found it. */
  readonly #start: KubeObject;
  /** The object as the server has it now. */
  readonly #saved: () => KubeObject;
  readonly #now: Date;
  readonly #setInThisRun = new Set<string>();
  #lastList: List;

  constructor(controller: Controller, draft: KubeObject, saved: () => KubeObject, now: Date) {
    this.#controller = controller;
    this.#draft = draft;
    this.#start = saved();
    this.#saved = saved;
    this.#now = now;
    this.#lastList = this.#listIn(draft);
  }

  readonly owned: OwnedConditions<string> = {
    get: (type) => getCondition(this.#list, type),
    set: (type, status, reason, message, severity) =>
      this.#set({ type, status, reason, message, severity }),
    summarize: (type, options) => {
      const { dialect } = this.#controller.kind.conditions;
      this.#set(summarize(this.#withoutOutdated(), { ...options, type, dialect }));
    },
    remove: (type) => {
      this.#requireOwned(type);
      if (this.owned.get(type)) this.#put(removeCondition(this.#list, type));
    },
  };

  /** The owned conditions as the server has them. */
  get stored(): Condition[] {
    const { kind, conditions } = this.#controller;
    const stored = conditionsOf(this.#saved(), kind.conditions.path);
    return stored.filter(({ type }) => conditions.includes(type));
  }

  /** Puts the list back on the draft, in case the reconciler has replaced the whole status. */
  restore(): void {
    if (this.#list.length > 0) this.#put(this.#list);
  }

  /** Turns Unknown what a completed run has left standing, but can no longer vouch for. */
  complete(): void {
    let list = this.#withoutOutdated();
    const ready = this.#leftStanding(list).find(({ type }) => type === 'Ready');
    const moved = this.#controller.conditions.find(
      (type) =>
        this.#wasJudged(type) && this.#atStart(type)?.status !== this.owned.get(type)?.status,
    );
    if (moved && ready?.status === 'True') {
      list = this.#with(list, notJudged('Ready', `${moved} changed`));
    }
    if (list.length > 0) this.#put(list);
  }

  /**
   * The list to save for a failed run. What the run did not judge becomes Unknown. If `isSound` is
   * false, its judgements rest on something that did not happen, so they do too.
   */
  afterFailure(error: unknown, isSound: boolean): List {
    const failure = failureOf(error);
    let list = isSound ? this.#list : this.#listIn(this.#saved());
    for (const type of this.#controller.conditions.filter((each) => !this.#isKept(each))) {
      const judged = this.#wasJudged(type) ? this.owned.get(type) : undefined;
      if (type === 'Ready') {
        list = this.#with(list, judged?.status === 'False' ? judged : { ...failure, type });
      } else if (getCondition(list, type) && !(judged && isSound)) {
        list = this.#with(list, { ...failure, type, status: 'Unknown' });
      }
    }
    return list;
  }

  get #list(): List {
    const onDraft = valueAt(this.#draft, this.#controller.kind.conditions.path);
    return isList(onDraft) ? trusted(onDraft) : this.#lastList;
  }

  #put(list: List): void {
    setValueAt(this.#draft, this.#controller.kind.conditions.path, (this.#lastList = list));
  }

  #set(update: ConditionUpdate): void {
    this.#requireOwned(update.type);
    this.#put(this.#with(this.#list, update));
    this.#setInThisRun.add(update.type);
  }

  #with(list: List, update: ConditionUpdate): List {
    const options = { dialect: this.#controller.kind.conditions.dialect, now: this.#now };
    // The time is judged against what is stored, so a value that never left this run cannot move it.
    const stored = getCondition(this.#listIn(this.#saved()), update.type);
    const observedGeneration = this.#start.metadata.generation;
    const [next] = setCondition(stored && [stored], { ...update, observedGeneration }, options);
    return withEntry(list, update.type, next);
  }

  /** The list, with Unknown for each owned condition that was judged for an earlier spec. */
  #withoutOutdated(): List {
    const { generation } = this.#start.metadata;
    const ofStatus = this.#controller.kind.definition?.hasObservedGeneration
      ? valueAt(this.#start, ['status', 'observedGeneration'])
      : undefined;
    return this.#leftStanding(this.#list)
      .filter(
        ({ observedGeneration }) => (observedGeneration ?? ofStatus ?? generation) !== generation,
      )
      .reduce(
        (list, { type }) => this.#with(list, notJudged(type, 'the spec changed')),
        this.#list,
      );
  }

  #leftStanding(list: List): Condition[] {
    return this.#controller.conditions
      .filter((type) => !this.#wasJudged(type) && !this.#isKept(type))
      .flatMap((type) => getCondition(list, type) ?? []);
  }

  /** A reconciler may also write the list on its draft by hand. */
  #wasJudged(type: string): boolean {
    return this.#setInThisRun.has(type) || !jsonEqual(this.#atStart(type), this.owned.get(type));
  }

  /** What this run has already saved may itself be a record of the past. */
  #isKept(type: string): boolean {
    return this.#controller.keepsCondition?.(type, trusted(this.#saved())) ?? false;
  }

  #atStart(type: string): Condition | undefined {
    return getCondition(this.#listIn(this.#start), type);
  }

  #listIn(object: KubeObject): List {
    return trusted(listAt(object, this.#controller.kind.conditions.path));
  }

  #requireOwned(type: string): void {
    if (this.#controller.conditions.includes(type)) return;
    throw new Error(`To set the condition ${type}, list it in the controller's conditions`);
  }
}

function notJudged(type: string, since: string): ConditionUpdate {
  const message = `No run has set this condition since ${since}`;
  return { type, status: 'Unknown', reason: 'NotJudged', message };
}

/** What `Ready` says of an error. */
function failureOf(error: unknown): Omit<ConditionUpdate, 'type'> {
  const message = messageOf(error);
  const terminal = { status: 'False', severity: 'Error', message } as const;
  const unknown = { status: 'Unknown', message } as const;
  if (error instanceof TerminalError) return { ...terminal, reason: error.reason };
  if (error instanceof InvalidField) return { ...terminal, reason: 'InvalidSpec' };
  if (error instanceof Unavailable) return { ...unknown, reason: error.reason };
  if (error instanceof Unconfirmed) return { ...unknown, reason: 'Unconfirmed' };
  if (error instanceof ReconcileTimeout) return { ...unknown, reason: 'ReconcileTimeout' };
  return { ...unknown, reason: 'ReconcileFailed' };
}
