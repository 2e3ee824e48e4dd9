// Which watches serve a view's readers. Its scopes form a tree: the cluster, then namespaces, then
// names and selectors. A scope that is read has a watch, unless one above it serves. A scope with
// many parts has one in place of theirs, and they get theirs back if that one is forbidden.
import { ensure } from '../api/collections.ts';
import type { CompiledSelector } from '../api/selector.ts';
import { Copy } from './copy.ts';
import type { Extent, SharedWatch } from './shared-watch.ts';
import type { Table } from './table.ts';
import { Topic, type Tracker } from './tracking.ts';
import type { View } from './view.ts';

/** Beyond so many parts, the cluster or a namespace is watched whole. Half as many undo that. */
const MOST_PARTS = { cluster: 16, namespace: 4 };
/** A longer name or selector might not fit in a URL. */
const LONGEST_FILTER = 1000;

/** What the scopes of one tree share. */
export interface Tree {
  readonly view: View;
  /** How long a scope is kept with no reader. */
  readonly idleMs: number;
  watchOf(extent: Extent): SharedWatch;
  onUnused(): void;
}

/** The objects that a read is about. A name takes precedence over a selector. */
export interface Interest {
  readonly namespace: string | undefined;
  readonly name?: string | undefined;
  readonly selector?: CompiledSelector | undefined;
}

/** Some of a view's objects, which could have a watch to themselves. */
export class Scope {
  readonly #tree: Tree;
  readonly #extent: Extent;
  readonly #parent: Scope | undefined;
  /** Its key among its parent's parts. */
  readonly #key: string;
  #parts: Map<string, Scope> | undefined;
  /** How many of the parts reach into every namespace. */
  #crossParts = 0;
  /** Absent unless the scope itself is read. */
  #readers: Topic | undefined;
  #copy: Copy | undefined;
  #firstSelectors: WeakMap<Tracker, string> | undefined;
  #isMerged = false;
  #isKept = false;

  constructor(tree: Tree, extent: Extent, parent?: Scope, key = '') {
    this.#tree = tree;
    this.#extent = extent;
    this.#parent = parent;
    this.#key = key;
  }

  /** The narrowest scope for a read, which is watched for as long as `tracker` is kept. */
  want(interest: Interest, tracker: Tracker | undefined): Scope {
    if (this.#isEnoughFor(tracker)) return this;
    const place = this.#inNamespace(interest.namespace, tracker);
    const scope = place.#isEnoughFor(tracker) ? place : place.#filtered(interest, tracker);
    if (!scope.#readers) {
      scope.#readers = new Topic(() => scope.#onUnread(), this.#tree.idleMs);
      scope.#reviewPath();
    }
    tracker?.track(scope.#readers);
    return scope;
  }

  /** Watches all of a tree's root for good. */
  keep(keeper: Tracker): Copy {
    this.want({ namespace: undefined }, keeper);
    this.#isKept = true;
    return this.#serving();
  }

  /** A current table that has all of a wanted scope, and maybe more. Throws `Unavailable`. */
  table(tracker: Tracker | undefined): Table {
    return this.#serving().read(this.#extent.namespace, tracker);
  }

  /** Whether all of it is watched for this reader anyway, who then needs no narrower scope. */
  #isEnoughFor(tracker: Tracker | undefined): boolean {
    const isHeld = this.#isKept || (this.#readers !== undefined && tracker?.has(this.#readers));
    return isHeld === true && !this.#copy?.isForbidden;
  }

  #serving(): Copy {
    return this.#copy ?? this.#cover() ?? this.#open();
  }

  /** The nearest copy above this scope that can serve it. */
  #cover(): Copy | undefined {
    for (let above = this.#parent; above; above = above.#parent) {
      const copy = above.#copy;
      if (copy && !copy.isForbidden && copy.holds(this.#extent.namespace)) return copy;
    }
    return undefined;
  }

  #inNamespace(namespace: string | undefined, tracker: Tracker | undefined): Scope {
    if (namespace === undefined || this.#extent.namespace !== undefined) return this;
    const known = this.#parts?.get(namespaceKey(namespace));
    if (known) return known;
    if (this.#copy?.holds(namespace) === false && this.#copy.noteMiss(tracker)) {
      this.want({ namespace: undefined }, tracker);
    }
    return this.#addPart(namespaceKey(namespace), { namespace });
  }

  #filtered({ name, selector }: Interest, tracker: Tracker | undefined): Scope {
    const text = name ?? selector?.text;
    const isNarrow = this.#extent.name !== undefined || (!name && this.#extent.selector.text);
    if (!text || text.length > LONGEST_FILTER || isNarrow) return this;
    if (!name && tracker && this.#isSecondSelector(text, tracker)) return this;
    const key = `${name ? 'name' : 'selector'} ${text}`;
    return this.#parts?.get(key) ?? this.#addPart(key, name ? { name } : { selector });
  }

  /** Two watches could both lack an object that is moving from one's selector to the other's. */
  #isSecondSelector(text: string, tracker: Tracker): boolean {
    return ensure((this.#firstSelectors ??= new WeakMap()), tracker, () => text) !== text;
  }

  #addPart(key: string, narrowing: Partial<Extent>): Scope {
    const part = new Scope(this.#tree, { ...this.#extent, ...narrowing }, this, key);
    (this.#parts ??= new Map()).set(key, part);
    if (part.#extent.namespace === undefined) this.#crossParts++;
    return part;
  }

  #onUnread(): void {
    this.#readers = undefined;
    this.#prune();
  }

  #prune(): void {
    if (this.#readers || this.#parts?.size) return void this.#reviewPath();
    this.#close();
    const parent = this.#parent;
    if (!parent) return this.#tree.onUnused();
    parent.#parts?.delete(this.#key);
    if (this.#extent.namespace === undefined) parent.#crossParts--;
    parent.#prune();
  }

  /** Reviews from the root down to here. Answers whether that took in all that lies below. */
  #reviewPath(): boolean {
    if (this.#parent && this.#parent.#reviewPath()) return true;
    if (!this.#review()) return false;
    this.#reviewParts();
    return true;
  }

  #reviewParts(): void {
    for (const part of this.#parts?.values() ?? []) {
      part.#review();
      part.#reviewParts();
    }
  }

  /** Opens, closes or refills its own copy as need be, and answers whether it did. */
  #review(): boolean {
    const parts = this.#parts?.size ?? 0;
    const most = MOST_PARTS[this.#extent.namespace === undefined ? 'cluster' : 'namespace'];
    this.#isMerged = parts > (this.#isMerged ? most / 2 : most);
    const isWanted = this.#readers !== undefined || this.#isMerged;
    const [copy, cover] = [this.#copy, this.#cover()];
    // A refill stops every reader for a whole list, so a larger fleet puts up with more misses.
    const lacksMuch = this.#isAllRead() || (copy?.misses ?? 0) > Math.max(most, parts / 4);

    if (!copy && isWanted && !cover) this.#open();
    else if (copy && (cover ? cover.supersedes(copy) : !isWanted)) this.#close();
    else if (copy && lacksMuch && !copy.holds(undefined)) copy.watch.listAgain();
    else return false;
    return true;
  }

  #isAllRead(): boolean {
    const isOneNamespace = this.#extent.namespace !== undefined;
    return isOneNamespace || this.#readers !== undefined || this.#crossParts > MOST_PARTS.cluster;
  }

  #isBelowForbidden(): boolean {
    const parent = this.#parent;
    return parent !== undefined && (parent.#copy?.isForbidden || parent.#isBelowForbidden());
  }

  #open(): Copy {
    return (this.#copy = new Copy({
      view: this.#tree.view,
      watch: this.#tree.watchOf(this.#extent),
      // Nothing else limits how many there are.
      isPaced: this.#isBelowForbidden(),
      isRead: (namespace) => this.#isAllRead() || !!this.#parts?.has(namespaceKey(namespace)),
      onSettled: () => {
        this.#review();
        this.#reviewParts();
      },
    }));
  }

  #close(): void {
    const copy = this.#copy;
    this.#copy = undefined;
    copy?.close();
  }
}

function namespaceKey(namespace: string): string {
  return `namespace ${namespace}`;
}
