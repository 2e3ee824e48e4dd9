import { trusted } from '../api/json.ts';
import { hasFinalizer, isTerminating, nameOf, type KubeObject } from '../api/object.ts';
import { formatDuration } from '../api/time.ts';
import type { Tracker } from '../cache/tracking.ts';
import { isNotSynced, Unavailable } from '../cache/unavailable.ts';
import { abortable, onAbort, sharedAbortController } from '../client/waiting.ts';
import { addFinalizer, removeFinalizer } from '../patch/metadata.ts';
import { EditConflict } from '../patch/rebase.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Confirmed, Context, EventReport } from './context.ts';
import type { Controller } from './definition.ts';
import { draftClient } from './draft-client.ts';
import { Draft } from './draft.ts';
import { ObjectGone, ReconcileTimeout, TerminalError } from './errors.ts';
import type { Ledger } from './ledger.ts';
import { Perished, perishing } from './perishing.ts';
import type { Next } from './queue.ts';
import { trackedReads } from './reads.ts';
import type { Runtime } from './runtime.ts';
import { giveWay } from './turns.ts';
import { WriteSession, type PatchTerms } from './writes.ts';

/** How a run ended, and when the next one is due. */
export interface Outcome extends Next {
  readonly result:
    | 'completed'
    /** It read something that is not synced yet, so it counts for nothing. */
    | 'postponed'
    /** It cannot go on until something that it read changes. */
    | 'blocked'
    | 'failed';
  readonly error?: unknown;
}

/** What a run works with. */
export interface RunSetting {
  readonly controller: Controller;
  readonly runtime: Runtime;
  readonly tracker: Tracker;
  readonly ledger: Ledger;
  readonly log: Logger;
  /** The object has gone, so this run is for `afterDeletion`. */
  readonly isGone: boolean;
  /** Whether somebody else has changed what the run has read. */
  readonly isOvertaken: () => boolean;
}

const DEFAULT_TIMEOUT_MS = 120_000;

/** One reconcile of one object, through the fixed steps: finalizer, reconciler, save. */
export class Run {
  readonly session: WriteSession;
  readonly draft: Draft;
  /** Whether `afterDeletion` has had its last word. */
  hasSaidFarewell = false;
  readonly #setting: RunSetting;
  readonly #stored: KubeObject;
  readonly #now = new Date();
  readonly #abort = sharedAbortController();
  #terms: PatchTerms = {};
  #dueAt: number | undefined;
  #restMs = 0;
  #needsRetry = false;
  #hasEnded = false;

  constructor(setting: RunSetting, stored: KubeObject) {
    this.#setting = setting;
    this.#stored = stored;
    this.session = new WriteSession(setting.runtime);
    const { finalizer, paused } = setting.controller;
    const client = draftClient(
      this.session.patchClient(() => this.#terms),
      {
        finalizer,
        isPaused: (live) =>
          !this.draft.invalid && paused?.(trusted(live), this.#context()) !== undefined,
      },
    );
    this.draft = new Draft(setting.controller, stored, client, this.#now);
  }

  /** Never rejects. */
  async execute(): Promise<Outcome> {
    const { controller, runtime } = this.#setting;
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = controller;
    const timer = setTimeout(() => {
      this.#abort.abort(
        new ReconcileTimeout(`The run took more than ${formatDuration(timeoutMs)}`),
      );
    }, timeoutMs);
    const stopListening = onAbort(runtime.signal, () => this.#abort.abort(runtime.signal.reason));

    const steps = this.#setting.isGone ? this.#farewell() : this.#steps();
    const ending = await abortable(steps, this.#abort.signal).then(
      (): Outcome => ({ result: 'completed' }),
      (error: unknown) => this.#afterThrow(error),
    );
    clearTimeout(timer);
    stopListening();
    this.#hasEnded = true;
    return {
      ...ending,
      retry: ending.result === 'failed' || this.#needsRetry,
      keepBackoff: ending.result === 'postponed',
      dueAt: this.#dueAt,
      restMs: this.#restMs,
      // A reconciler that ignores its signal keeps its key, but not its worker.
      busyUntil: this.#abort.signal.aborted ? steps.catch(() => {}) : undefined,
    };
  }

  async #steps(): Promise<void> {
    const { kind, finalizer, paused, reconcileInvalid, reconcileTerminating } =
      this.#setting.controller;
    const { object, invalid } = this.draft;
    const isHeld = finalizer !== undefined && hasFinalizer(object, finalizer);
    if (isTerminating(object) && !isHeld && !reconcileTerminating) return;

    const ctx = this.#context();
    const whyPaused = invalid ? undefined : paused?.(trusted(object), ctx);
    if (whyPaused !== undefined) {
      // Whatever `when` says, the change that ends the pause must be seen.
      ctx.get(kind, object.metadata);
      return ctx.explain(whyPaused);
    }
    if (invalid) {
      if (!reconcileInvalid) throw invalid;
      await reconcileInvalid(object, ctx, invalid.message);
    } else if (isTerminating(object) && isHeld) await this.#finalize(ctx, finalizer);
    else await this.#reconcile(ctx);

    await this.session.close();
    this.#abort.signal.throwIfAborted();
    await this.#saving({ because: 'that is what this run found' }, () =>
      this.draft.saveCompleted(this.#abort.signal),
    );
  }

  async #reconcile(ctx: Context<string>): Promise<void> {
    const { reconcile, finalizer, needsFinalizer } = this.#setting.controller;
    const { object } = this.draft;
    const isNeeded = needsFinalizer?.(trusted(object)) ?? true;
    if (finalizer && isNeeded && !hasFinalizer(object, finalizer) && !isTerminating(object)) {
      addFinalizer(object, finalizer);
      await this.#save({ because: 'it will need cleaning up after' });
    }
    await reconcile(object, ctx);
    if (finalizer && !isNeeded) removeFinalizer(object, finalizer);
  }

  async #finalize(ctx: Context<string>, finalizer: string): Promise<void> {
    const { object } = this.draft;
    const verdict = await this.#setting.controller.finalize?.(object, ctx);
    if (verdict === 'waiting') ctx.explain(`The clean-up is waiting, so ${finalizer} stays`);
    else removeFinalizer(object, finalizer);
  }

  async #farewell(): Promise<void> {
    const verdict = await this.#setting.controller.afterDeletion?.(
      trusted(this.#stored),
      this.#context(),
    );
    await this.session.close();
    this.hasSaidFarewell = verdict !== 'waiting';
  }

  async #afterThrow(error: unknown): Promise<Outcome> {
    const { runtime, log } = this.#setting;
    await this.session.close();
    if (error instanceof ObjectGone) return { result: 'completed' };
    if (isNotSynced(error) || runtime.signal.aborted) return { result: 'postponed', error };
    // The draft was stale, so nothing that the run concluded is worth saving.
    if (error instanceof EditConflict) return { result: 'failed', error };
    try {
      const save = (): Promise<void> => this.draft.saveFailed(error, runtime.signal);
      if (!this.#setting.isGone) await this.#saving({ because: 'the run did not complete' }, save);
    } catch (saveError) {
      log.warn({ err: saveError }, 'Could not save conditions');
      return { result: 'failed', error };
    }
    const needsChange = error instanceof TerminalError || error instanceof Unavailable;
    return { result: needsChange ? 'blocked' : 'failed', error };
  }

  #save(options: Confirmed = {}): Promise<void> {
    this.#requireRunning();
    return this.#saving(options, () => this.draft.save(this.#abort.signal));
  }

  /** A save that is held up gives way to the next run, once that would conclude something newer. */
  async #saving({ because, perishable }: Confirmed, save: () => Promise<void>): Promise<void> {
    this.#terms = { because, fence: perishing(() => perishable || this.#setting.isOvertaken()) };
    await save().catch((error: unknown) => {
      throw error instanceof Perished ? new EditConflict(error.message) : error;
    });
  }

  #context(): Context<string> {
    const { runtime, tracker, ledger, log } = this.#setting;
    const { signal } = this.#abort;
    const retry = (): void => void (this.#needsRetry = true);
    const scope = { namespace: this.#stored.metadata.namespace, signal, onLiveFailure: retry };
    const requeueAt = (time: Date | number): void => {
      if (Number.isNaN(Number(time))) throw new Error('Cannot requeue at an invalid time');
      this.#dueAt = Math.min(this.#dueAt ?? Infinity, Number(time));
    };
    return {
      ...trackedReads(runtime, scope, () => (this.#requireRunning(), tracker)),
      ...this.session.writes(signal, this.#stored),
      conditions: this.draft.conditions,
      save: async (options) => this.#save(options),
      now: this.#now,
      requeueAt,
      requeueAfter: (milliseconds) => requeueAt(Date.now() + milliseconds),
      retry,
      giveWay: () => giveWay(signal),
      rest: (milliseconds) => void (this.#restMs = Math.max(this.#restMs, milliseconds)),
      signal,
      event: (report) => this.#event(report),
      explain: (line) => {
        log.debug({ line }, 'Explained');
        runtime.writer.explain(line);
      },
      report: (gauge, labels, value) => {
        this.#requireRunning();
        ledger.report(gauge, { labels, value });
      },
      memory: (create) => ledger.memory(create),
      log,
      operatorNamespace: runtime.namespace ?? runtime.client.namespace,
      planning: runtime.writer.planning,
    };
  }

  #event({ type = 'Normal', reason, message, about = this.#stored, standing }: EventReport): void {
    const { runtime, ledger, log } = this.#setting;
    if (standing && !ledger.isNews(`${about.metadata.uid} ${reason} ${message}`)) return;
    log[type === 'Warning' ? 'warn' : 'info']({ reason, about: nameOf(about), message }, 'Event');
    runtime.writer.event({ type, reason, message, about });
  }

  #requireRunning(): void {
    if (this.#hasEnded) throw new Error('This run has ended; await everything that uses ctx');
  }
}
