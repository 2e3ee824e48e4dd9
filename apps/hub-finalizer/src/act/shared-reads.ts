import { chosenNamespaces } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { LiveReads, Premise, Question } from '@deckhands/kit';
import type { GuardContext, SeenObject } from '../api/guard.ts';
import { listCandidates, type Candidates } from '../observe/candidates.ts';
import type { Dependent, Entry, Observed } from '../observe/observed.ts';

/** The live reads that the targets of one run share. */
export interface SharedReads {
  /** The candidates of the waves before one. */
  before(wave: number): Question<Candidates>;
  /** What a wave deletes. It is no premise, since each delete names the version that was listed. */
  toDelete(wave: number): Promise<Candidates>;
  /** A namespace can leave the selection with no change to the objects in it. */
  isInChosenNamespace(dependent: Dependent): Premise;
}

/** Reads nothing until it is asked. `targets` are those that will ask about their dependents. */
export function sharedReads(
  ctx: GuardContext,
  { guard, entries }: Observed,
  targets: readonly SeenObject[],
): SharedReads {
  const list = (live: LiveReads, isWanted: (entry: Entry) => boolean): Promise<Candidates> =>
    listCandidates(ctx, { guard, targets, live, entries: entries.filter(isWanted) });
  const before = new Map<number, Question<Candidates>>();
  const toDelete = new Map<number, Promise<Candidates>>();
  const namespaces = new Map<Entry, Question<readonly (string | undefined)[] | undefined>>();
  return {
    before: (wave) =>
      ensure(before, wave, () => ctx.question((live) => list(live, (each) => each.wave < wave))),
    toDelete: (wave) =>
      ensure(toDelete, wave, () =>
        list(ctx.live, (each) => each.wave === wave && each.policy === 'Delete'),
      ),
    isInChosenNamespace: ({ entry, object: { metadata } }) =>
      ensure(namespaces, entry, () =>
        ctx.question((live) => chosenNamespaces(live, entry)),
      ).premise('its namespace is selected', (all) => all?.includes(metadata.namespace) ?? true),
  };
}
