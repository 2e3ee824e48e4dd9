import { freeze, jsonEqual, setValueAt, thaw, type Frozen } from '../api/json.ts';
import { hasFinalizer, nameOf, type AnyObject, type KubeObject } from '../api/object.ts';
import { listed, messageOf } from '../api/text.ts';
import { changedFields } from '../patch/changed-fields.ts';
import { EditConflict } from '../patch/rebase.ts';
import { SavedObject } from '../patch/saved-object.ts';
import { isBuiltIn } from './absence.ts';
import type { Controller } from './definition.ts';
import { DraftConditions } from './draft-conditions.ts';
import { ObjectGone, TerminalError } from './errors.ts';
import { isSpecField } from './own-changes.ts';
import type { Premise } from './questions.ts';
import {
  refusedBy,
  refusesField,
  replay,
  statusChanges,
  type StatusChange,
} from './unsaved-status.ts';
import type { Sender, Terms } from './writes.ts';

/** What a draft needs of its run. */
export interface DraftSetting {
  readonly controller: Controller;
  readonly sender: Sender;
  readonly now: Date;
  /** What the last run left on its draft, and could not save. */
  readonly inherited: readonly StatusChange[];
  readonly isPaused: (object: KubeObject) => boolean;
}

/** The reconciled object as a run edits it, and the ways in which it is saved. */
export class Draft {
  readonly object: KubeObject;
  readonly conditions: DraftConditions;
  /** Why the stored spec does not fit the kind's schema, if it does not. */
  readonly invalid: TerminalError | undefined;
  readonly #setting: DraftSetting;
  readonly #server: SavedObject<KubeObject>;
  readonly #inherited: readonly StatusChange[];
  /** Each version of the object that this run has started from or made. */
  readonly #knownVersions: KubeObject[];
  /** What every save rests on. */
  readonly #standingPremises: Premise[] = [];
  /** What the changes rest on that a save has failed to store. */
  #pendingPremises: Premise[] = [];
  #refusedFields: string[] = [];
  #wasEditedMeanwhile = false;
  #hasFailedToSave = false;
  #saveUnderWay: Promise<void> | undefined;

  constructor(stored: KubeObject, setting: DraftSetting) {
    const { kind, conditions } = setting.controller;
    // Defaults go into the base too, so that they are seen and not written. The server gives a
    // status to each built-in kind that has one.
    const base: AnyObject = { ...(!isBuiltIn(kind) && { status: {} }), ...stored };
    try {
      if (kind.definition) base.spec = kind.definition.validate(base.spec);
    } catch (cause) {
      this.invalid = new TerminalError('InvalidSpec', messageOf(cause), { cause });
    }
    this.object = thaw<KubeObject>(base);
    this.#setting = setting;
    this.#server = new SavedObject<KubeObject>(freeze(base), {
      owned: conditions,
      path: kind.conditions.path,
    });
    this.#knownVersions = [stored];
    this.#inherited = replay(setting.inherited, this.object);
    const saved = (): KubeObject => this.#server.saved;
    this.conditions = new DraftConditions(setting.controller, this.object, saved, setting.now);
  }

  /** The changes to status that a failure must not lose. Those that rest on a premise go with it. */
  get unsavedStatus(): StatusChange[] {
    return this.#premises.length > 0 ? this.#unsavedInherited : this.#statusChanges;
  }

  /** Whether nobody else has changed what a user can tell a controller through this object. */
  isUnedited(live: Frozen<KubeObject> | undefined): boolean {
    if (!live || this.#wasEditedMeanwhile) return false;
    return this.#knownVersions.some((known) => jsonEqual(ordersIn(known), ordersIn(live)));
  }

  /** Has every later save rest on these premises. */
  restOn(premises: readonly Premise[]): void {
    this.#standingPremises.push(...premises);
  }

  /** Saves what has changed so far. Throws `ObjectGone` if there is nothing left to save it to. */
  async save(terms: Terms): Promise<void> {
    this.#pendingPremises.push(...(terms.given ?? []));
    while (this.#saveUnderWay) await this.#saveUnderWay;
    this.#requireAllowedEdits();
    this.conditions.restore();
    const given = this.#premises;
    try {
      await this.#sendAlone(this.object, { ...terms, given: given.length > 0 ? given : undefined });
    } catch (error) {
      this.#hasFailedToSave = true;
      throw error;
    }
    this.#pendingPremises = this.#pendingPremises.filter((premise) => !given.includes(premise));
  }

  /** Saves a run that came to its end. */
  saveCompleted(terms: Terms): Promise<void> {
    this.conditions.complete();
    this.#markObserved(this.object);
    return this.save(terms);
  }

  /** Saves a failed run's status and conditions, and none of its changes to metadata or spec. */
  async saveFailed(error: unknown, isSound: boolean, terms: Terms): Promise<void> {
    const { kind, conditions: owned } = this.#setting.controller;
    const conditions = this.conditions.afterFailure(error, isSound && this.#premises.length === 0);
    for (;;) {
      const changes = this.unsavedStatus;
      const failed = this.#savedWith(changes);
      if (conditions.length > 0) setValueAt(failed, kind.conditions.path, conditions);
      if (owned.includes('Ready')) this.#markObserved(failed);
      try {
        return await this.#send(failed, terms);
      } catch (refusal) {
        if (isSound && refusesField(refusal, kind.conditions.path[1]))
          return this.saveFailed(error, false, terms);
        // One bad field must not cost the others, nor the conditions that say what is wrong.
        const refused = refusedBy(refusal, changes);
        if (refused.length === 0) throw refusal;
        this.#refusedFields.push(...refused.map(({ field }) => field));
      }
    }
  }

  /** Saves what the last run left, since the reconciler takes all that is on its draft for stored. */
  async saveInherited(terms: Terms): Promise<void> {
    // A reconciler that goes on after a failed save knows better.
    if (this.#inherited.length === 0 || this.#hasFailedToSave) return;
    while (this.#saveUnderWay) await this.#saveUnderWay;
    const changes = this.#unsavedInherited;
    if (changes.length > 0) await this.#sendAlone(this.#savedWith(changes), terms);
  }

  /** Has other saves wait, since each would take the one before it for another writer's. */
  #sendAlone(wanted: KubeObject, terms: Terms): Promise<void> {
    const sent = this.#send(wanted, terms);
    const end = (): void => (this.#saveUnderWay = undefined);
    this.#saveUnderWay = sent.then(end, end);
    return sent;
  }

  async #send(wanted: KubeObject, terms: Terms): Promise<void> {
    const { sender, controller, isPaused } = this.#setting;
    const client = sender.patchClient({ fieldValidation: controller.fieldValidation, ...terms });
    this.#requireFinalizerMayGo(wanted);
    const { outcome } = await this.#server.save(
      client,
      wanted,
      { signal: terms.signal },
      {
        onSaved: ({ stored }) => this.#knownVersions.push(stored),
        // The run's changes are about to be merged into an object that it never saw.
        onConflict: (live) => {
          if (isPaused(live)) throw new EditConflict(`${nameOf(live)} has just been paused`);
          this.#wasEditedMeanwhile = !this.isUnedited(live);
          this.#requireFinalizerMayGo(wanted);
        },
      },
    );
    if (outcome === 'gone') throw new ObjectGone();
  }

  get #premises(): Premise[] {
    return [...this.#standingPremises, ...this.#pendingPremises];
  }

  get #statusChanges(): StatusChange[] {
    const { path } = this.#setting.controller.kind.conditions;
    const managed = [path[1], 'observedGeneration', ...this.#refusedFields];
    return statusChanges(this.#server.saved, this.object, managed);
  }

  /** What the last run left, as it left it, in the fields that are still to be saved. */
  get #unsavedInherited(): StatusChange[] {
    const changes = this.#statusChanges;
    return this.#inherited.filter(({ field, before }) =>
      changes.some((each) => each.field === field && jsonEqual(each.before, before)),
    );
  }

  #savedWith(changes: readonly StatusChange[]): KubeObject {
    const object = thaw<KubeObject>(this.#server.saved);
    replay(changes, object);
    return object;
  }

  #markObserved(object: KubeObject): void {
    if (!this.#setting.controller.kind.definition?.hasObservedGeneration) return;
    setValueAt(object, ['status', 'observedGeneration'], object.metadata.generation);
  }

  #requireFinalizerMayGo(wanted: KubeObject): void {
    const { finalizer } = this.#setting.controller;
    if (!finalizer || !this.#wasEditedMeanwhile || hasFinalizer(wanted, finalizer)) return;
    if (!hasFinalizer(this.#server.saved, finalizer)) return;
    throw new EditConflict(`${nameOf(wanted)} changed before ${finalizer} could be removed`);
  }

  /** A list from the spec that is extended while building a child would grow on every run. */
  #requireAllowedEdits(): void {
    const { edits } = this.#setting.controller;
    const { saved } = this.#server;
    const refuse = (needed: string, [before, after]: readonly object[]): void => {
      const fields = listed(changedFields(before, after));
      if (!fields) return;
      throw new Error(
        `The run changed ${fields} of its own object. Change a copy, or set edits: '${needed}' on the controller`,
      );
    };
    if (edits !== 'spec') refuse('spec', [saved, this.object].map(specOf));
    if (edits === 'status') refuse('metadata', [saved, this.object].map(metadataOf));
  }
}

function specOf(object: KubeObject): object {
  return Object.fromEntries(Object.entries(object).filter(([field]) => isSpecField(field)));
}

/** Less the finalizers, which `finalize` brings the right to change. */
function metadataOf({ metadata }: KubeObject): object {
  return { metadata: { ...metadata, finalizers: undefined } };
}

/** All that a user can tell a controller. Only its version shows a change to a ConfigMap's data. */
function ordersIn({ metadata }: Frozen<KubeObject>): unknown[] {
  const { uid, generation, resourceVersion, deletionTimestamp, labels, annotations } = metadata;
  return [uid, generation ?? resourceVersion, deletionTimestamp, labels, annotations];
}
