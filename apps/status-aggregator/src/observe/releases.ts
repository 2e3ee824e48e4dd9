// Everything that a release has deployed, and everything that the releases among that have.
import {
  kindOf,
  mapEach,
  nameOf,
  TerminalError,
  type Reader,
  type Reference,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { isAggregate } from '../api/kinds.ts';
import type { Reason } from '../api/reasons.ts';
import type { ReleaseSpec } from '../api/source.ts';
import { nearRelease, readHelmRelease } from './helm.ts';
import { DEPLOYERS, entryFor, type Entry } from './inventory.ts';
import {
  isAbsent,
  nearMember,
  readMembers,
  unreadable,
  type Found,
  type Scope,
} from './members.ts';
import { didYouMean } from './near-miss.ts';
import type { Listed, Member } from './observed.ts';
import { MAX_CHECKS } from './size-limit.ts';
import { missing, unjudged, type Verdict } from './verdict.ts';

/** A release that has been read, and the releases above it. */
interface Opened {
  readonly member: Member;
  readonly entries: readonly Entry[];
  readonly above: readonly Opened[];
}

/** Failures of a release that no object's health can have caused. */
const OWN_FAILURES = new Set(['ReleaseFailed', 'BuildFailed', 'ArtifactFailed', 'ComparisonError']);

/** A release as messages name it. Helm's has no object of its own, so takes its Secret's type. */
export function referenceTo({ kind, name, namespace }: ReleaseSpec, own?: string): Reference {
  const metadata = { namespace: own ?? namespace, name };
  if (kind === 'Helm') return { apiVersion: 'helm.sh/release.v1', kind: 'Release', metadata };
  return { apiVersion: DEPLOYERS[kind], kind, metadata };
}

/** Whether an `ignore` list names an entry. */
export function isIgnored(ignore: readonly string[], { kind, name }: Entry): boolean {
  const spellings = [kind, `${kind}/${name}`].map((text) => text.toLowerCase());
  return ignore.some((text) => spellings.includes(text.toLowerCase()));
}

/** What a release lists. `aggregate` is the one that asks, which may be among the objects. */
export async function readRelease(
  reader: Reader,
  scope: Scope,
  spec: ReleaseSpec,
  aggregate: Reference,
): Promise<Listed> {
  const release = referenceTo(spec, scope.own);
  const root = await (spec.kind === 'Helm' ? openHelm : openRoot)(reader, scope, release);
  if (!('entries' in root)) {
    const absence = `${nameOf(release)} does not exist${didYouMean(root.meant)}`;
    return { is: 'listed', objects: [], absence };
  }
  const members = [root.member];
  const waitsForUs = new Set<Member>();
  const seen = new Set([keyOf(entryFor(release))]);
  for (let level = [root]; level.length > 0;) {
    const wanted = level.flatMap((opened) => {
      const above = [...opened.above, opened];
      if (opened.entries.some((each) => isSame(each, aggregate))) {
        for (const { member } of above) waitsForUs.add(member);
      }
      return opened.entries
        .filter((each) => !isIgnored(spec.ignore ?? [], each))
        .filter((each) => !seen.has(keyOf(each)) && seen.add(keyOf(each)))
        .map((each) => ({ ...each, above }));
    });
    if (seen.size > MAX_CHECKS) {
      throw new TerminalError('TooManyObjects', `it lists more than ${MAX_CHECKS} objects`);
    }
    // An aggregate may follow this very release, and two such would keep each other's faults alive.
    const found = await readMembers(
      reader,
      scope,
      wanted.filter((each) => !isAggregate(each)),
    );
    const releases = found.filter(({ inventory }) => inventory);
    level = await mapEach(releases, (each) => open(reader, scope, each, each.entry.above));
    members.push(
      ...found.filter(({ inventory }) => !inventory),
      ...level.map(({ member }) => member),
    );
  }
  const objects = members
    .map((member) => (waitsForUs.has(member) ? withoutWaiting(member) : member))
    .filter(({ object, verdict }) => object !== release || verdict.faults.length > 0);
  const isEmpty =
    members.length === 1 && objects.every(({ verdict }) => verdict.faults.length === 0);
  return {
    is: 'listed',
    objects,
    absence: isEmpty ? `${nameOf(release)} lists no objects` : undefined,
  };
}

type Root = Opened | { readonly meant: string | undefined };

async function openHelm(reader: Reader, scope: Scope, object: Reference): Promise<Root> {
  const found = await readHelmRelease(reader, scope, object.metadata);
  if (!found) return { meant: await nearRelease(reader, object.metadata) };
  return { member: { object, verdict: found.verdict }, entries: found.entries, above: [] };
}

async function openRoot(reader: Reader, scope: Scope, release: Reference): Promise<Root> {
  const [found] = await readMembers(reader, scope, [entryFor(release)]);
  if (found && !isAbsent(found)) return open(reader, scope, found, []);
  return { meant: await nearMember(reader, release) };
}

async function open(
  reader: Reader,
  scope: Scope,
  member: Found,
  above: readonly Opened[],
): Promise<Opened> {
  const { inventory, verdict } = member;
  const opened = (entries: readonly Entry[], more: Verdict = { faults: [] }): Opened => {
    const faults = [...verdict.faults, ...more.faults];
    return { member: { ...member, verdict: { ...verdict, ...more, faults } }, entries, above };
  };
  const refused = (reason: Reason, message: string): Opened =>
    opened([], { faults: unjudged(reason, message), outlook: 'hopeless' });
  switch (inventory?.is) {
    case 'here':
      return opened(inventory.entries);
    case 'in-helm':
      try {
        const found = await readHelmRelease(reader, scope, inventory.release);
        return opened(
          found?.entries ?? [],
          found?.verdict ?? { faults: missing('Helm has no record of it') },
        );
      } catch (error) {
        return opened([], unreadable(error, scope.access));
      }
    case 'malformed':
      return refused('Unreadable', 'its inventory has an entry that names no object');
    case 'remote':
      // Inside another release, its own status is all that this cluster has of it.
      return above.length > 0 ? opened([]) : refused('OutOfScope', 'it deploys to another cluster');
    default:
      return opened([]);
  }
}

/** A release that holds the aggregate may wait for it, so the aggregate must not wait in turn. */
function withoutWaiting(member: Member): Member {
  const faults = member.verdict.faults.filter(({ reason }) => OWN_FAILURES.has(reason));
  return { ...member, verdict: faults.length > 0 ? { ...member.verdict, faults } : { faults } };
}

function keyOf(entry: Entry): string {
  return `${kindText(kindOf(entry))} ${entry.namespace} ${entry.name}`;
}

/** Helm gives even a cluster-scoped object the release's namespace. */
function isSame(entry: Entry, object: Reference): boolean {
  const { name, namespace = entry.namespace } = object.metadata;
  return entry.name === name && keyOf(entry) === keyOf({ ...entryFor(object), namespace });
}
