import { SpanStatusCode, trace } from '@opentelemetry/api';
import { ensure } from '../api/collections.ts';
import { jsonEqual, trusted } from '../api/json.ts';
import {
  keyText,
  nameOf,
  parseKey,
  type Identity,
  type Key,
  type KubeObject,
} from '../api/object.ts';
import { messageOf } from '../api/text.ts';
import type { Wake } from '../cache/tracking.ts';
import type { Cached } from '../cache/view.ts';
import { EditConflict } from '../patch/rebase.ts';
import type { Change, Predicate } from '../predicates/predicate.ts';
import { Unconfirmed } from './confirm.ts';
import type { Controller, Watch } from './definition.ts';
import { ControllerMetrics } from './metrics.ts';
import { Queue, type WaitFor } from './queue.ts';
import type { Outcome } from './run.ts';
import type { Runtime } from './runtime.ts';
import { isInShard, Subject } from './subject.ts';

const tracer = trace.getTracer('@deckhands/kit');

/** A controller at work: it turns changes into keys, and keys into runs. */
export class ControllerLoop {
  readonly #controller: Controller;
  readonly #runtime: Runtime;
  readonly #queue: Queue;
  readonly #metrics: ControllerMetrics;
  readonly #subjects = new Map<string, Subject>();

  /** Starts its watches at once, so that a standby is warm. Nothing runs until `start`. */
  constructor(controller: Controller, runtime: Runtime, concurrency: number) {
    this.#controller = controller;
    this.#runtime = runtime;
    this.#queue = new Queue({
      concurrency,
      run: (...call) => this.#run(...call),
      onQueued: () => this.#metrics.queued(),
    });
    this.#metrics = new ControllerMetrics(controller.name, concurrency, this.#queue);

    const { kind, reads, watches } = controller;
    for (const readable of [kind, ...reads, ...watches.map(({ view }) => view)])
      runtime.cache.keep(readable);
  }

  /** Listening begins only now, or a standby would queue every key that ever came and went. */
  start(): void {
    const { cache } = this.#runtime;
    cache.keep(this.#controller.kind, (change, wake) => this.#onOwnChange(change, wake));
    for (const watch of this.#controller.watches) {
      cache.keep(watch.view, (change, wake) => this.#onWatchedChange(watch, change, wake));
    }
  }

  /** Resolves when the runs under way have ended. */
  async stop(): Promise<void> {
    await this.#queue.stop();
    this.#metrics.withdraw();
    for (const subject of this.#subjects.values()) subject.dispose();
  }

  #onOwnChange(change: Change<Cached<KubeObject>>, wake: Wake): void {
    const { watchFilter } = this.#runtime;
    const { object } = change;
    const old = change.type === 'update' ? change.old : object;
    const [wasOurs, isOurs] = [old, object].map((each) => isInShard(each, watchFilter));
    if (!wasOurs && !isOurs) return;
    if (change.type === 'delete') this.#subject(keyText(object.metadata)).depart(trusted(object));

    const isPlainUpdate =
      change.type === 'update' &&
      wasOurs === isOurs &&
      jsonEqual(this.#lifecycleOf(old), this.#lifecycleOf(object));
    if (!isPlainUpdate || this.#passes(this.#controller.when, change))
      this.#wake(object.metadata, wake);
  }

  /** What the kit itself must react to, whatever `when` says. */
  #lifecycleOf(object: Cached<KubeObject>): unknown[] {
    const { finalizer, needsFinalizer } = this.#controller;
    const { deletionTimestamp, finalizers } = object.metadata;
    if (!finalizer) return [deletionTimestamp];
    return [
      deletionTimestamp,
      finalizers?.includes(finalizer) ?? false,
      this.#guarded(object, () => needsFinalizer?.(object)),
    ];
  }

  #onWatchedChange({ when, keys }: Watch, change: Change<Identity>, wake: Wake): void {
    if (!this.#passes(when, change)) return;
    for (const seen of change.type === 'update' ? [change.old, change.object] : [change.object]) {
      for (const key of this.#guarded(seen, () => keys(seen)) ?? []) this.#wake(key, wake);
    }
  }

  #passes<S extends Identity>(when: Predicate<S> | undefined, change: Change<S>): boolean {
    // A predicate that throws passes, because an extra run costs less than a missed one.
    if (!when || (this.#guarded(change.object, () => when(change)) ?? true)) return true;
    const { log } = this.#runtime;
    if (log.isLevelEnabled('debug')) {
      const fields = {
        controller: this.#controller.name,
        object: nameOf(change.object),
        change: change.type,
      };
      log.debug({ ...fields, predicate: when.blame(change) }, 'Dropped by predicate');
    }
    return false;
  }

  /** Calls the user's code from inside a watch, which one odd object must not bring down. */
  #guarded<T>(object: Identity, call: () => T): T | undefined {
    try {
      return call();
    } catch (err) {
      const fields = { controller: this.#controller.name, object: nameOf(object), err };
      this.#runtime.log.error(fields, 'A watch callback threw');
      return undefined;
    }
  }

  #wake({ name, namespace }: Key, wake: Wake): void {
    const isNamespaced = this.#controller.kind.scope === 'Namespaced';
    const { namespaces } = this.#runtime.cache;
    if (isNamespaced && !(namespace && (namespaces?.includes(namespace) ?? true))) return;
    this.#subject(isNamespaced ? keyText({ name, namespace }) : name).wake(wake);
  }

  #subject(key: string): Subject {
    return ensure(this.#subjects, key, () => {
      const subject: Subject = new Subject(
        this.#controller,
        this.#runtime,
        parseKey(key),
        (wake) => {
          subject.log.debug({ cause: wake.cause }, 'Woken');
          this.#queue.add(key, wake.isBacklog ? 'backlog' : 'fresh');
        },
      );
      return subject;
    });
  }

  #run(key: string, waitedMs: number, waitFor: WaitFor): Promise<Outcome> {
    const { name, kind } = this.#controller;
    const attributes = { controller: name, 'k8s.object.kind': kind.kind, 'k8s.object.key': key };
    return tracer.startActiveSpan(
      `reconcile ${name}`,
      { attributes },
      async (span): Promise<Outcome> => {
        const subject = this.#subject(key);
        const countEnd = this.#metrics.started(waitedMs);
        const outcome = await subject.reconcile(waitFor);
        countEnd(outcome);
        if (outcome) logOutcome(subject, outcome);
        else this.#subjects.delete(key);

        span.setAttribute('result', outcome?.result ?? 'gone');
        if (outcome?.result === 'failed' || outcome?.result === 'blocked') {
          span.setStatus({ code: SpanStatusCode.ERROR, message: messageOf(outcome.error) });
        }
        span.end();
        return outcome ?? { result: 'completed' };
      },
    );
  }
}

function logOutcome({ log }: Subject, { result, error, recheckAt }: Outcome): void {
  if (result === 'completed')
    log.debug({ requeueInMs: recheckAt && recheckAt - Date.now() }, 'Reconciled');
  else if (result === 'blocked') log.warn({ error: messageOf(error) }, 'Reconcile blocked');
  else if (error instanceof Unconfirmed)
    log.warn({ error: error.message }, 'Reconcile unconfirmed');
  else if (result === 'failed' && !(error instanceof EditConflict))
    log.error({ err: error }, 'Reconcile failed');
  else log.debug({ error: messageOf(error) }, 'Reconcile postponed');
}
