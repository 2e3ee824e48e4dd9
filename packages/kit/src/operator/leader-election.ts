// Leader election on a Lease, by the same rules as client-go, so the two can compete for one.
import { jsonEqual } from '../api/json.ts';
import { manifest } from '../api/kind.ts';
import { Lease } from '../api/kinds/built-in.ts';
import { messageOf } from '../api/text.ts';
import { microTimestamp } from '../api/time.ts';
import { watcher } from '../cache/watcher.ts';
import type { Client } from '../client/client.ts';
import { isAlreadyExists, isConflict } from '../client/errors.ts';
import type { RequestOptions } from '../client/transport.ts';
import { onAbort, pause } from '../client/waiting.ts';
import type { Logger } from '../telemetry/log.ts';
import { gauge } from '../telemetry/metrics.ts';

/** Which Lease to compete for, and as whom. */
export interface ElectionOptions {
  readonly name: string;
  readonly namespace: string;
  readonly identity: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly durationMs: number;
}

/** The Lease ran out or was taken, so this process must write nothing more. */
export class LeadershipLost extends Error {
  override readonly name = 'LeadershipLost';
}

const isLeader = gauge({
  name: 'leader_election_master_status',
  help: '1 while this process leads, and 0 while it stands by.',
  labels: ['name'],
});

/** One candidate for a Lease. */
export class LeaderElection {
  /** Why this process cannot take part, if it cannot. */
  problem: string | undefined;
  readonly #client: Client;
  readonly #options: ElectionOptions;
  readonly #log: Logger;
  readonly #retryMs: number;
  /** The Lease as last seen, and when by our own clock it last changed. Others' clocks may be off. */
  #seen: { lease: Lease | undefined; takenUntil: number } = { lease: undefined, takenUntil: 0 };
  #mayWriteUntil = 0;

  constructor(client: Client, options: ElectionOptions, log: Logger) {
    this.#client = client;
    this.#options = options;
    this.#log = log.child({ lease: `${options.namespace}/${options.name}` });
    this.#retryMs = (options.durationMs * 2) / 15;
    isLeader.set({ name: options.name }, 0);
  }

  /** Throws unless this process leads. It reads the clock, so it holds after a freeze as well. */
  readonly fence = (): void => {
    if (performance.now() >= this.#mayWriteUntil) {
      throw new LeadershipLost(`The Lease ${this.#options.name} is no longer held`);
    }
  };

  /** Waits for the Lease. Answers false if `signal` aborts first. */
  async acquire(signal: AbortSignal): Promise<boolean> {
    const campaign = new AbortController();
    let nap = new AbortController();
    const stopListening = onAbort(signal, () => nap.abort());
    void this.#onVacancy(campaign.signal, () => nap.abort());
    this.#log.info('Waiting for the Lease');
    try {
      while (!signal.aborted) {
        nap = new AbortController();
        if (await this.#attempt({ signal, timeoutMs: this.#options.durationMs / 3 })) {
          isLeader.set({ name: this.#options.name }, 1);
          this.#log.info({ identity: this.#options.identity }, 'Leading');
          return true;
        }
        await pause(this.#retryMs * (1 + Math.random() / 5), nap.signal);
      }
      return false;
    } finally {
      stopListening();
      campaign.abort();
    }
  }

  /** Renews the Lease until `signal` aborts. Throws {@link LeadershipLost} if it cannot. */
  async hold(signal: AbortSignal): Promise<void> {
    const remaining = (): number => this.#mayWriteUntil - performance.now();
    try {
      for (;;) {
        await pause(Math.min(this.#retryMs, remaining()), signal);
        if (signal.aborted) return;
        this.fence();
        // Half the time at most, so that a dead connection leaves room to try a new one.
        await this.#attempt({
          signal,
          timeoutMs: Math.min(remaining(), this.#options.durationMs / 3),
        });
        if (!signal.aborted) this.fence();
      }
    } finally {
      isLeader.set({ name: this.#options.name }, 0);
    }
  }

  /** Gives the Lease up if it is ours, which it may be through a claim whose answer never came. */
  async resign(): Promise<void> {
    this.#mayWriteUntil = 0;
    try {
      const options = { timeoutMs: 2000 };
      const lease = await this.#client.get(Lease, this.#options, options);
      if (lease?.spec?.holderIdentity !== this.#options.identity) return;
      const spec = {
        ...lease.spec,
        holderIdentity: '',
        leaseDurationSeconds: 1,
        renewTime: microTimestamp(Date.now()),
      };
      await this.#client.update({ ...lease, spec }, options);
    } catch (error) {
      this.#log.warn({ error: messageOf(error) }, 'Could not give up the Lease');
    }
  }

  async #attempt(options: RequestOptions): Promise<boolean> {
    const { identity, durationMs } = this.#options;
    const isOurs = (): boolean => this.#seen.lease?.spec?.holderIdentity === identity;
    // Counted from before the request, since others count from no earlier than that.
    const startedAt = performance.now();
    try {
      // A holder's own last write is as good as a read, unless that renewal failed.
      if (!isOurs() || this.problem)
        this.#observe(await this.#client.get(Lease, this.#options, options));
      this.problem = undefined;
      if (!isOurs() && performance.now() < this.#seen.takenUntil) {
        this.#mayWriteUntil = 0;
        return false;
      }
      this.#observe(await this.#claim(options));
      this.#mayWriteUntil = startedAt + (durationMs * 2) / 3;
      return true;
    } catch (error) {
      const isLostRace = !isOurs() && (isConflict(error) || isAlreadyExists(error));
      if (isLostRace || options.signal?.aborted) return false;
      if (!this.problem) this.#log.warn({ error: messageOf(error) }, 'Cannot use the Lease');
      this.problem = messageOf(error);
      return false;
    }
  }

  #observe(lease: Lease | undefined): void {
    const previous = this.#seen.lease;
    // A holder goes on working after its Lease is deleted or restored from a backup, so neither frees it.
    const isUndone = !lease || transitionsOf(lease) < transitionsOf(previous);
    const takenMs = Math.max(this.#takenMs(lease), isUndone ? this.#takenMs(previous) : 0);
    const takenUntil = performance.now() + takenMs;
    this.#seen = jsonEqual(previous?.spec, lease?.spec)
      ? { ...this.#seen, lease }
      : { lease, takenUntil };
  }

  /** For how long a Lease is somebody else's, from when it is seen to change. */
  #takenMs(lease: Lease | undefined): number {
    const { holderIdentity, leaseDurationSeconds = 0 } = lease?.spec ?? {};
    const isTaken = holderIdentity && holderIdentity !== this.#options.identity;
    return isTaken ? leaseDurationSeconds * 1000 : 0;
  }

  #claim(options: RequestOptions): Promise<Lease> {
    const { name, namespace, identity, labels, durationMs } = this.#options;
    const { lease } = this.#seen;
    const now = microTimestamp(Date.now());
    const leaseTransitions = lease ? transitionsOf(lease) + 1 : 0;
    const spec = {
      ...lease?.spec,
      ...(lease?.spec?.holderIdentity !== identity && { acquireTime: now, leaseTransitions }),
      holderIdentity: identity,
      leaseDurationSeconds: Math.ceil(durationMs / 1000),
      renewTime: now,
    };
    if (!lease)
      return this.#client.create(
        manifest(Lease, { metadata: { name, namespace, labels }, spec }),
        options,
      );
    const metadata = { ...lease.metadata, labels: { ...lease.metadata.labels, ...labels } };
    return this.#client.update({ ...lease, metadata, spec }, options);
  }

  /** Polling alone would leave the Lease vacant for up to a whole period. */
  async #onVacancy(signal: AbortSignal, notify: () => void): Promise<void> {
    const { name, namespace } = this.#options;
    for await (const event of watcher(this.#client, Lease, {
      namespace,
      fieldSelector: `metadata.name=${name}`,
      signal,
    })) {
      const leases =
        event.type === 'LIST_PAGE' ? event.items : event.type === 'MODIFIED' ? [event.object] : [];
      if (leases.some(({ spec }) => !spec?.holderIdentity)) notify();
    }
  }
}

function transitionsOf(lease: Lease | undefined): number {
  return lease?.spec?.leaseTransitions ?? 0;
}
