// A Helm release as a target. It is no object, so one is made up from Helm's records.
import { entry, kindOf, metadataView, Unavailable, view } from '@deckhands/kit';
import type { Reader, Reference } from '@deckhands/kit';
import { ensure, keyText, kindText } from '@deckhands/kit/internal';
import { helmRecordIn } from '@deckhands/kit/internal/helm';
import { Secret } from '@deckhands/kit/kinds';
import { HELM_RELEASE, isHelmRelease, type SeenObject } from '../../api/guard.ts';
import type { Problem } from '../../api/reasons.ts';
import { listIn } from '../namespaces.ts';

/** The statuses of a revision in which Helm deletes what the chart has dropped. */
export const CHANGING = ['pending-upgrade', 'pending-rollback'];

/** Where a release is. */
export interface ReleaseKey {
  readonly namespace: string;
  readonly name: string;
}

export interface Release extends SeenObject {
  readonly metadata: SeenObject['metadata'] & ReleaseKey;
  /** Those of its latest revision, with the chart's `crds/`. Even a cluster-scoped one has a namespace. */
  readonly parts: readonly (ReleaseKey & Pick<Reference, 'apiVersion' | 'kind'>)[];
  /** The revisions that are changing it, or that Helm abandoned in the midst of that. */
  readonly changing: readonly string[];
}

const ofHelm = { selector: { matchLabels: { owner: 'helm' } } };
const Revisions = metadataView(
  Secret,
  ({ metadata: { labels } }) => ({
    revision: entry(labels, 'version') ?? '',
    status: entry(labels, 'status') ?? '',
  }),
  ofHelm,
);
const Contents = view(
  Secret,
  (secret) => ({ parts: helmRecordIn(secret, { withCrds: true }).contents?.objects }),
  ofHelm,
);

/** A release of which nothing is known but its name. */
export function releaseCalled({ namespace, name }: ReleaseKey): Release {
  const uid = `helm/${keyText({ namespace, name })}`;
  const metadata = { namespace, name, uid, resourceVersion: '', creationTimestamp: '' };
  return { ...HELM_RELEASE, metadata, parts: [], changing: [] };
}

/** A release, unless it is not installed. */
export async function readRelease(reader: Reader, key: ReleaseKey): Promise<Release | undefined> {
  const selector = { matchLabels: { name: key.name } };
  const revisions = await listIn(reader, [key.namespace], (namespace) =>
    reader.list(Revisions, { namespace, selector }),
  );
  const latest = revisions.toSorted((a, b) => Number(a.revision) - Number(b.revision)).at(-1);
  if (!latest || latest.status === 'uninstalled') return undefined;
  const record = await reader.get(Contents, latest.metadata);
  if (!record) throw new Unavailable('NotSynced', 'A revision has just come or gone');
  if (!record.parts) {
    throw new Unavailable('Unreadable', `Cannot decode Helm's record ${keyText(latest.metadata)}`);
  }
  const changing = revisions.filter(({ status }) => CHANGING.includes(status));
  return {
    ...releaseCalled(key),
    parts: record.parts,
    changing: changing.map((it) => it.revision),
  };
}

export function isRelease(object: SeenObject): object is Release {
  return isHelmRelease(object);
}

/** The names of a release's CRDs. */
export function crdsOf({ parts }: Release): string[] {
  const crds = parts.filter(({ kind }) => kind === 'CustomResourceDefinition');
  return [...new Set(crds.map(({ name }) => name))];
}

/** With no CRD, nothing shows whether a release is in use. */
export function lackOfCrds(release: Release): Problem | undefined {
  if (crdsOf(release).length > 0) return undefined;
  const message = `Helm's record of ${keyText(release.metadata)} has no CRD, so its custom resources are not known`;
  return { reason: 'NoCustomResources', message };
}

const partsByRelease = new WeakMap<Release, ReadonlySet<string>>();

/** Whether Helm deletes an object with a target, which therefore cannot wait for it. */
export function isPartOf(object: SeenObject, target: SeenObject): boolean {
  if (!isRelease(target)) return false;
  const idsOf = (part: Release['parts'][number]): string[] =>
    [keyText(part), part.name].map((key) => `${kindText(kindOf(part))} ${key}`);
  const parts = ensure(partsByRelease, target, () => new Set(target.parts.flatMap(idsOf)));
  return parts.has(`${kindText(kindOf(object))} ${keyText(object.metadata)}`);
}
