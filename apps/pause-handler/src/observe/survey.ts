// Looks at every kind that has a switch, with no policy to go by.
import { mapEach, WATCHED, type ListedResource, type LiveReads } from '@deckhands/kit';
import { ensure, kindText, unlessNotInstalled } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';
import { ClusterPausePolicy, PausePolicy, policyId, type Policy } from '../api/policy.ts';
import type { Holder } from '../api/record.ts';
import { coversGroup, switchFor, type Switch } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';

export interface SwitchedKind {
  readonly kind: ListedResource;
  readonly how: Switch;
  /** If not, only an earlier release's hold can be there. */
  readonly isObeyed: boolean;
}

/** The served kinds that have a switch, and the APIs that may have some but did not answer. */
export async function switchedKinds(
  live: LiveReads,
  switches: readonly Switch[],
): Promise<{ kinds: SwitchedKind[]; stale: string[] }> {
  const { resources, stale } = await live.resources();
  const versionsOf = new Map<string, Set<string>>();
  const preferred = new Map<string, ListedResource>();
  for (const resource of resources) {
    ensure(versionsOf, resource.group, () => new Set()).add(resource.version);
    ensure(preferred, kindText(resource), () => resource);
  }
  const kinds = [...preferred.values()].flatMap((kind) => {
    const traits = {
      categories: kind.categories,
      versions: [...(versionsOf.get(kind.group) ?? [])],
    };
    const how = kind.verbs.includes('list') ? switchFor(switches, kind, traits) : undefined;
    return how ? { kind, how, isObeyed: how.isObeyedBy?.(kind, traits) ?? true } : [];
  });
  const mayHaveSwitch = (api: string): boolean =>
    switches.some((each) => coversGroup(each, api.split('/')[0] ?? ''));
  return { kinds, stale: stale.filter(mayHaveSwitch) };
}

/** The policies of both kinds. There are none where their CRDs are not installed. */
export async function allPolicies(live: LiveReads): Promise<Policy[]> {
  const lists = await mapEach([PausePolicy, ClusterPausePolicy], (kind) =>
    unlessNotInstalled(live.list(kind, { namespace: WATCHED })),
  );
  return lists.flatMap((list) => list ?? []);
}

/** Returns the test of whether nobody is left to end a hold in a kind. */
export function orphanTest(
  policies: readonly ReadObject[],
): (hold: Holder, kind: string) => boolean {
  const kindsOf = new Map(policies.map((policy) => [policyId(policy), touchedKinds(policy)]));
  return (hold, kind) => !kindsOf.get(hold.policy)?.includes(kind);
}
