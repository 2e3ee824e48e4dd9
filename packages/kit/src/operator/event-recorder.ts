import { randomBytes } from 'node:crypto';
import { ensure, settleEach } from '../api/collections.ts';
import { manifest, reference } from '../api/kind.ts';
import { Event } from '../api/kinds/built-in.ts';
import { messageOf, truncate } from '../api/text.ts';
import { timestamp } from '../api/time.ts';
import type { Client } from '../client/client.ts';
import { ApiError, isAlreadyExists, isNotFound } from '../client/errors.ts';
import type { RequestOptions } from '../client/transport.ts';
import type { KubeEvent } from '../controller/runtime.ts';
import type { Logger } from '../telemetry/log.ts';

/** Repeats of one Event, which the server keeps as one object with a count. */
interface Series {
  readonly name: string;
  event: KubeEvent;
  /** By the wall clock, since they are stored. All other times here are monotonic. */
  readonly firstTimestamp: string;
  lastTimestamp: string;
  lastAt: number;
  count: number;
  sentCount: number;
  notBefore: number;
}

/** A repeat is written at most this often. */
const REPEAT_INTERVAL_MS = 5000;
/** A repeat that comes later than this starts a new Event. */
const MEMORY_MS = 4 * 60_000;
/** Past this many unsent series, new ones are combined by object and reason. */
const MAX_BACKLOG = 1000;
const MAX_MESSAGE_BYTES = 1024;

/** Writes Events in the background. Under load they are counted or combined, and never dropped. */
export class EventRecorder {
  readonly #client: Client;
  readonly #source: string;
  readonly #log: Logger;
  readonly #options: RequestOptions;
  /** Oldest first. */
  readonly #series = new Map<string, Series>();
  readonly #unsent = new Set<Series>();
  #sending: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #timerAt = Infinity;

  constructor(client: Client, source: string, log: Logger, options: RequestOptions) {
    this.#client = client;
    this.#source = source;
    this.#log = log;
    this.#options = options;
  }

  record(given: KubeEvent): void {
    const now = performance.now();
    const event = compacted(given);
    this.#forgetBefore(now - MEMORY_MS);
    const similar = `${event.about.metadata.uid} ${event.type} ${event.reason}`;
    const exact = `${similar} ${event.message}`;
    const isCombined = this.#unsent.size >= MAX_BACKLOG && !this.#series.has(exact);
    const key = isCombined ? similar : exact;
    const series = ensure(this.#series, key, () => newSeries(event, now));
    series.event = isCombined
      ? { ...event, message: `(combined from similar events): ${event.message}` }
      : event;
    series.lastAt = now;
    series.lastTimestamp = timestamp(Date.now());
    series.count++;
    this.#series.delete(key);
    this.#series.set(key, series);
    this.#unsent.add(series);
    this.#sendAt(series.notBefore);
  }

  /** Writes all that is unsent, without waiting for its turn. */
  flush(): Promise<void> {
    return this.#sendDue(Infinity);
  }

  #sendAt(time: number): void {
    if (time >= this.#timerAt) return;
    clearTimeout(this.#timer);
    this.#timerAt = time;
    this.#timer = setTimeout(
      () => {
        this.#timerAt = Infinity;
        void this.#sendDue(performance.now());
      },
      Math.max(time - performance.now(), 0),
    ).unref();
  }

  #sendDue(time: number): Promise<void> {
    return (this.#sending = this.#sending.then(async () => {
      const due = [...this.#unsent].filter(({ notBefore }) => notBefore <= time);
      await settleEach(due, (series) => this.#send(series), 4);
      if (this.#options.signal?.aborted) return;
      for (const { notBefore } of this.#unsent) this.#sendAt(notBefore);
    }));
  }

  async #send(series: Series): Promise<void> {
    const { count } = series;
    series.notBefore = performance.now() + REPEAT_INTERVAL_MS;
    try {
      await this.#write(series);
      series.sentCount = count;
      if (series.count === count) this.#unsent.delete(series);
    } catch (error) {
      // An earlier attempt landed after all, or the server has let the Event expire.
      if (isAlreadyExists(error)) series.sentCount = 1;
      else if (series.sentCount > 0 && isNotFound(error)) series.sentCount = 0;
      else if (error instanceof ApiError && [400, 403, 404, 422].includes(error.code)) {
        this.#unsent.delete(series);
        this.#log.warn(
          { reason: series.event.reason, error: messageOf(error) },
          'An Event was refused',
        );
      }
    }
  }

  #write({
    name,
    event,
    count,
    sentCount,
    firstTimestamp,
    lastTimestamp,
  }: Series): Promise<unknown> {
    const { apiVersion, kind, metadata: about } = event.about;
    const metadata = { name, namespace: about.namespace ?? 'default' };
    const latest = {
      count,
      message: truncate(event.message, MAX_MESSAGE_BYTES),
      lastTimestamp,
    };
    if (sentCount > 0)
      return this.#client.patch(reference(Event, metadata), { merge: latest }, this.#options);
    const created = manifest(Event, {
      ...latest,
      metadata,
      involvedObject: {
        apiVersion,
        kind,
        name: about.name,
        namespace: about.namespace,
        uid: about.uid,
      },
      type: event.type,
      reason: event.reason,
      firstTimestamp,
      source: { component: this.#source },
      reportingComponent: this.#source,
    });
    return this.#client.create(created, this.#options);
  }

  #forgetBefore(time: number): void {
    for (const [key, { lastAt }] of this.#series) {
      if (lastAt >= time) return;
      this.#series.delete(key);
    }
  }
}

/** A series is kept for minutes, so must not keep a whole object or an endless message alive. */
function compacted({ about, message, ...rest }: KubeEvent): KubeEvent {
  const { apiVersion, kind } = about;
  const { name, namespace, uid } = about.metadata;
  return {
    ...rest,
    message: truncate(message, MAX_MESSAGE_BYTES),
    about: { apiVersion, kind, metadata: { name, namespace, uid } },
  };
}

function newSeries(event: KubeEvent, now: number): Series {
  const stem = event.about.metadata.name
    .toLowerCase()
    .replaceAll(/[^a-z0-9]/g, '-')
    .slice(0, 200);
  const name = `${stem}-${randomBytes(8).toString('hex')}`.replace(/^-+/, '');
  const seen = timestamp(Date.now());
  return {
    name,
    event,
    firstTimestamp: seen,
    lastTimestamp: seen,
    lastAt: now,
    count: 0,
    sentCount: 0,
    notBefore: 0,
  };
}
