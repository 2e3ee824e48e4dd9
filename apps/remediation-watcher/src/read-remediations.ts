// Finds the remediation objects of every check, whose kinds are known only from the checks' specs.
import {
  isNotInstalled,
  kindKey,
  Unavailable,
  view,
  type Kind,
  type Reads,
  type SeenOf,
} from '@deckhands/kit';
import { isAtWork } from './escalation.ts';
import type { Observed } from './pass.ts';
import type { Policy } from './policy.ts';
import type { Shared } from './shared.ts';
import { Checks, Nodes, remediationFields, remediationKind, type Remediation } from './views.ts';

/** Every kind in which some check has, or may make, remediation objects. */
export function remediationKinds(checks: readonly SeenOf<typeof Checks>[], shared: Shared): Kind[] {
  const named = checks.flatMap(({ templates }) => templates.map(remediationKind));
  const kinds = [...named, ...shared.kindsInUse.values()];
  return [...new Map(kinds.map((kind) => [kindKey(kind), kind])).values()];
}

/** Reads them all from the cache. Throws `Unavailable` if a check's own cannot be read. */
export function readRemediations(
  ctx: Reads,
  { steps }: Policy,
  shared: Shared,
): Pick<Observed, 'remediations' | 'blindSpot' | 'unanswered'> {
  const ownKinds = steps.map(({ template }) => kindKey(remediationKind(template)));
  // By uid, since two checks may name one kind in different versions.
  const found = new Map<string, Remediation>();
  let blindSpot: string | undefined;
  let unanswered: string | undefined;
  for (const kind of remediationKinds(ctx.list(Checks), shared)) {
    const key = kindKey(kind);
    const objects = listCached(ctx, kind);
    if (!(objects instanceof Unavailable)) {
      if (objects.length > 0) shared.kindsInUse.set(key, kind);
      else shared.kindsInUse.delete(key);
      for (const object of objects) found.set(object.metadata.uid, withRole(ctx, object));
    } else if (isNotInstalled(objects)) {
      shared.kindsInUse.delete(key);
      // The kind may be back before its watch is, and what is created meanwhile would be unseen.
      if (ownKinds.includes(key)) unanswered = objects.message;
    } else if (ownKinds.includes(key)) throw objects;
    else blindSpot = objects.message;
  }
  return { remediations: [...found.values()], blindSpot, unanswered };
}

/** One kind's objects as the server has them. Throws `Unavailable` if that cannot be told. */
export async function listLive(ctx: Reads, kind: Kind): Promise<Remediation[]> {
  const objects = await ctx.attempt(() => ctx.live.list(view(kind, remediationFields)));
  if (!(objects instanceof Unavailable)) return objects.map((object) => withRole(ctx, object));
  if (isNotInstalled(objects)) return [];
  if (isWrongVersion(objects, kind)) return listLive(ctx, { ...kind, version: undefined });
  throw objects;
}

function listCached(ctx: Reads, kind: Kind): Remediation[] | Unavailable {
  const objects = ctx.attempt(() => ctx.list(view(kind, remediationFields)));
  return isWrongVersion(objects, kind) ? listCached(ctx, { ...kind, version: undefined }) : objects;
}

/** One check's wrong version must not blind the others, so its kind is then read in any. */
function isWrongVersion(answer: unknown, { version }: Kind): boolean {
  return answer instanceof Unavailable && answer.reason === 'VersionNotServed' && !!version;
}

/** An object can lack the control plane's label: somebody else made it, or its node was promoted. */
function withRole(ctx: Reads, object: Remediation): Remediation {
  if (object.isControlPlane || !(object.check || isAtWork(object))) return object;
  return ctx.get(Nodes, object.node)?.isControlPlane ? { ...object, isControlPlane: true } : object;
}
