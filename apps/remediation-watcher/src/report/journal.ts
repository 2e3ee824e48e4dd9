// Incidents in memory. A check's run only notes them here, so no record can hold up a remediation.
import { randomUUID } from 'node:crypto';
import type { Feed, Reads, Source } from '@deckhands/kit';
import { ensure, jsonEqual } from '@deckhands/kit/internal';
import type { Incident } from '../api/record.ts';
import { isStarting, type Decision, type NodeDecision } from '../decide/decision.ts';
import { continued, ended, glimpseOf } from '../decide/incident.ts';
import { Nodes } from '../observe/views.ts';

/** An incident, and the name of its record. */
export interface Entry {
  name: string;
  incident: Incident;
  /** What it was last brought up to date from. */
  basis?: readonly unknown[];
}

/** While records cannot be written, this many wait for it. The oldest that have ended give way. */
const MAX_BACKLOG = 1000;

/** One check's incidents. */
export class Journal {
  /** Entries that their records are behind, oldest first. */
  readonly unsaved = new Set<Entry>();
  /** `judged` once a run has said which incidents are open, and `resumed` once they are joined to the stored ones. */
  stage: 'new' | 'judged' | 'resumed' = 'new';
  readonly #open = new Map<string, Entry>();
  readonly #onNews: () => void;

  constructor(onNews: () => void) {
    this.#onNews = onNews;
  }

  /** Notes the results of objects that a run may be about to delete. */
  noteBefore({ byNode, observed }: Decision): void {
    for (const decided of byNode) {
      if (decided.actions[0] && decided.target.progress) this.#update(decided, observed);
    }
  }

  /** Notes how things are at the end of a run. */
  note(reads: Reads, { byNode, observed }: Decision): void {
    // A broken watch can make a node pending again, which is no recovery.
    const ongoing = byNode.filter(
      ({ node, entry, target }) => entry || (target.period && this.#open.has(node)),
    );
    // A node that failed during this run gets its record with its first step, in one request.
    for (const decided of ongoing) if (!isStarting(decided)) this.#update(decided, observed);
    this.#end(new Set(ongoing.map(({ node }) => node)), ({ node, nodeUid }) => {
      const found = reads.get(Nodes, node);
      if (!found || (nodeUid && found.metadata.uid !== nodeUid)) return 'NodeDeleted';
      return observed.nodes.includes(found) ? 'Recovered' : 'Deselected';
    });
  }

  /** Ends every incident, as when NHC takes over. */
  abandon(outcome: Incident['outcome']): void {
    this.#end(new Set(), () => outcome);
  }

  /** Carries on the records that an earlier leader left open, and ends those whose incident is over. */
  resume(stored: readonly Entry[]): void {
    const known = new Map(
      [...this.unsaved].toReversed().map((entry) => [entry.incident.node, entry]),
    );
    for (const { name, incident } of stored) {
      const entry = known.get(incident.node);
      known.delete(incident.node);
      if (entry) {
        Object.assign(entry, { name, incident: continued(incident, entry.incident, Date.now()) });
        if (jsonEqual(entry.incident, incident)) this.unsaved.delete(entry);
      } else this.unsaved.add({ name, incident: ended(incident, 'Unknown', Date.now()) });
    }
    this.stage = 'resumed';
  }

  #update(decided: NodeDecision, { policy }: Decision['observed']): void {
    const basis = [decided.wait?.why, ...decided.target.own];
    const known = this.#open.get(decided.node);
    if (
      known?.basis?.length === basis.length &&
      known.basis.every((each, at) => each === basis[at])
    )
      return;
    const now = Date.now();
    const glimpse = glimpseOf(decided, policy, now);
    const incident = known ? continued(known.incident, glimpse, now) : glimpse;
    const isNews = !known || !jsonEqual(known.incident, incident);
    const entry = Object.assign(known ?? { name: nameFor(incident, now) }, { incident, basis });
    this.#open.set(decided.node, entry);
    if (isNews) this.unsaved.add(entry);
  }

  #end(except: ReadonlySet<string>, outcomeOf: (incident: Incident) => Incident['outcome']): void {
    for (const [node, entry] of this.#open) {
      if (except.has(node)) continue;
      entry.incident = ended(entry.incident, outcomeOf(entry.incident), Date.now());
      this.#open.delete(node);
      this.unsaved.add(entry);
    }
    for (const entry of this.unsaved) {
      if (this.unsaved.size <= MAX_BACKLOG) break;
      if (entry.incident.endedAt) this.unsaved.delete(entry);
    }
    if (this.stage === 'new') this.stage = 'judged';
    if (this.stage === 'judged' || this.unsaved.size > 0) this.#onNews();
  }
}

/** Every check's journal. Reading it as a source wakes the reader when that check has news. */
export class Journals implements Source<string, number> {
  readonly name = 'incidents';
  readonly #journals = new Map<string, Journal>();
  readonly #feeds = new Map<string, Feed<number>>();
  #revision = 0;

  of(check: string): Journal {
    const tell = (): void => this.#feeds.get(check)?.publish(++this.#revision);
    return ensure(this.#journals, check, () => new Journal(tell));
  }

  forget(check: string): void {
    this.#journals.delete(check);
  }

  open(check: string, feed: Feed<number>): void {
    this.#feeds.set(check, feed);
    feed.signal.addEventListener('abort', () => this.#feeds.delete(check));
    feed.publish(this.#revision);
  }
}

/** Such as `worker-2-20300101-0304-9f2c1a`, so that `kubectl get` lists a node's incidents in order. */
function nameFor({ node }: Incident, now: number): string {
  const minute = new Date(now).toISOString().slice(0, 16).replaceAll(/[-:]/g, '').replace('T', '-');
  return `${node.slice(0, 200).replace(/[-.]+$/, '')}-${minute}-${randomUUID().slice(0, 6)}`;
}
