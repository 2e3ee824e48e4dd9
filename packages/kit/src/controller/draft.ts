import type { Condition } from '../api/condition.ts';
import { freeze, listAt, setValueAt, thaw, trusted, valueAt } from '../api/json.ts';
import type { AnyObject, KubeObject } from '../api/object.ts';
import { messageOf } from '../api/text.ts';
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
import type { PatchClient } from '../patch/guarded-write.ts';
import { Patcher } from '../patch/patcher.ts';
import type { OwnedConditions } from './context.ts';
import type { Controller } from './definition.ts';
import { ObjectGone, ReconcileTimeout, TerminalError } from './errors.ts';

/** The reconciled object as a run edits it, and the ways in which it is saved. */
export class Draft {
  readonly object: KubeObject;
  /** Why the stored spec does not fit the kind's schema, if it does not. */
  readonly invalid: TerminalError | undefined;
  readonly #controller: Controller;
  readonly #patcher: Patcher<KubeObject>;
  readonly #now: Date;
  #hasSetReadyFalse = false;

  constructor(controller: Controller, stored: KubeObject, client: PatchClient, now: Date) {
    const { kind, conditions } = controller;
    let base = stored;
    try {
      // Defaults go into the base too, so that they are seen and not written.
      const spec = kind.definition?.validate(valueAt(stored, ['spec']));
      if (spec !== undefined) base = freeze<AnyObject>({ ...stored, spec });
    } catch (cause) {
      this.invalid = new TerminalError('InvalidSpec', messageOf(cause), { cause });
    }
    this.object = thaw<KubeObject>(base);
    this.#controller = controller;
    this.#patcher = new Patcher(client, base, { conditions, conditionsPath: kind.conditions.path });
    this.#now = now;
  }

  /** The owned conditions as the server has them. */
  get savedConditions(): Condition[] {
    const { kind, conditions } = this.#controller;
    const saved = conditionsOf(this.#patcher.saved, kind.conditions.path);
    return saved.filter(({ type }) => conditions.includes(type));
  }

  readonly conditions: OwnedConditions<string> = {
    get: (type) => getCondition(this.#conditionsOf(this.object), type),
    set: (type, status, reason, message, severity) =>
      this.#setOwned({ type, status, reason, message, severity }),
    summarize: (type, options) => {
      const { dialect } = this.#controller.kind.conditions;
      this.#setOwned(summarize(this.#conditionsOf(this.object), { ...options, type, dialect }));
    },
    remove: (type) => {
      if (!this.conditions.get(this.#owned(type))) return;
      this.#putConditions(this.object, removeCondition(this.#conditionsOf(this.object), type));
    },
  };

  /** Saves what has changed so far. Throws `ObjectGone` if there is nothing left to save it to. */
  async save(signal: AbortSignal): Promise<void> {
    const { outcome } = await this.#patcher.save(this.object, { signal });
    if (outcome === 'gone') throw new ObjectGone();
  }

  /** Saves a run that came to its end. */
  async saveCompleted(signal: AbortSignal): Promise<void> {
    this.#markObserved(this.object);
    await this.save(signal);
  }

  /** Saves a failed run's conditions, and nothing else that it may have left half done. */
  async saveFailed(error: unknown, signal: AbortSignal): Promise<void> {
    const failed = thaw<KubeObject>(this.#patcher.saved);
    const conditions = this.#conditionsOf(this.object);
    if (conditions.length > 0) this.#putConditions(failed, conditions);
    if (this.#controller.conditions.includes('Ready')) {
      if (!this.#hasSetReadyFalse) this.#set(failed, readyAfter(error));
      this.#markObserved(failed);
    }
    await this.#patcher.save(failed, { signal });
  }

  #setOwned(update: ConditionUpdate): void {
    this.#set(this.object, { ...update, type: this.#owned(update.type) });
    if (update.type === 'Ready') {
      this.#hasSetReadyFalse = this.conditions.get('Ready')?.status === 'False';
    }
  }

  #set(object: KubeObject, update: ConditionUpdate): void {
    const { type } = update;
    const options = { dialect: this.#controller.kind.conditions.dialect, now: this.#now };
    // The time is judged against what is stored, so a value that never left this run cannot move it.
    const stored = getCondition(this.savedConditions, type);
    const observedGeneration = object.metadata.generation;
    const [next] = setCondition(stored && [stored], { ...update, observedGeneration }, options);
    this.#putConditions(object, withEntry(this.#conditionsOf(object), type, next));
  }

  #owned(type: string): string {
    if (this.#controller.conditions.includes(type)) return type;
    throw new Error(`To set the condition ${type}, list it in the controller's conditions`);
  }

  #markObserved(object: KubeObject): void {
    if (!this.#controller.kind.definition?.hasObservedGeneration) return;
    setValueAt(object, ['status', 'observedGeneration'], object.metadata.generation);
  }

  /** Unfiltered, because another writer's entry must survive however odd it is. */
  #conditionsOf(object: KubeObject): readonly Condition[] {
    return trusted(listAt(object, this.#controller.kind.conditions.path));
  }

  #putConditions(object: KubeObject, conditions: readonly Condition[]): void {
    setValueAt(object, this.#controller.kind.conditions.path, conditions);
  }
}

function readyAfter(error: unknown): ConditionUpdate {
  const ready = { type: 'Ready', message: messageOf(error) };
  if (error instanceof TerminalError)
    return { ...ready, status: 'False', reason: error.reason, severity: 'Error' };
  if (error instanceof Unavailable) return { ...ready, status: 'Unknown', reason: error.reason };
  const reason = error instanceof ReconcileTimeout ? 'ReconcileTimeout' : 'ReconcileFailed';
  return { ...ready, status: 'Unknown', reason };
}
