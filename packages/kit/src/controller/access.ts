// Asks the server whether a request would be allowed, without making it.
import { mapEach } from '../api/collections.ts';
import { valueAt } from '../api/json.ts';
import { kindText, type Kind } from '../api/kind.ts';
import { listed } from '../api/text.ts';
import type { Source } from '../cache/source.ts';
import type { Client } from '../client/client.ts';
import { ruleToAdd } from '../client/rule-to-add.ts';
import { backoff, pause } from '../client/waiting.ts';
import type { Verb } from './rights.ts';

/** Requests that a program may want to make. */
export interface Access {
  readonly verb: Verb;
  readonly kind: Kind;
  readonly subresource?: string | undefined;
  /** Default: the whole cluster. */
  readonly namespaces?: readonly string[] | undefined;
  /** Default: every object. */
  readonly names?: readonly string[] | undefined;
}

/** Says which right is missing, with the rule to add. A wide right saves asking about narrow ones. */
export async function missingRight(
  client: Client,
  { verb, kind, subresource, namespaces, names }: Access,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { group, plural, namespaced } = await client.resource(kind, { signal });
  const isAllowed = async (namespace?: string, name?: string): Promise<boolean> => {
    const resourceAttributes = { verb, group, resource: plural, subresource, namespace, name };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    const body = { spec: { resourceAttributes } };
    const review = await client.request({ method: 'POST', path, body, signal });
    return valueAt(review, ['status', 'allowed']) === true;
  };
  const isAllowedIn = async (namespace: string | undefined): Promise<boolean> => {
    if (namespace && (await isAllowed(namespace))) return true;
    for (const name of names ?? []) if (!(await isAllowed(namespace, name))) return false;
    return names !== undefined;
  };
  if (await isAllowed()) return undefined;
  const places: readonly (string | undefined)[] = (namespaced && namespaces) || [undefined];
  const answers = await mapEach(places, isAllowedIn);
  const refused = places.filter((_, at) => !answers[at]);
  if (refused.length === 0) return undefined;
  const where = listed(refused.filter((namespace) => namespace !== undefined));
  const resource = subresource ? `${plural}/${subresource}` : plural;
  const what = `${subresource ? `the ${subresource} of ` : ''}${kindText(kind)}`;
  return `It may not ${verb} ${what}${where && ` in ${where}`}. ${ruleToAdd(group, resource, [verb])}`;
}

const WHILE_MISSING_MS = 15_000;
const WHILE_ALLOWED_MS = 60_000;
const sources = new WeakMap<Client, Source<Access, string | undefined>>();

/** The same as a source. No watch tells of a new right, so it asks again. */
export function missingRights(client: Client): Source<Access, string | undefined> {
  const source = sources.get(client) ?? {
    name: 'an access review',
    lingerMs: WHILE_MISSING_MS,
    async open(access, feed) {
      for (let failures = 0; !feed.signal.aborted;) {
        try {
          const missing = await missingRight(client, access, feed.signal);
          feed.publish(missing);
          failures = 0;
          await pause(missing ? WHILE_MISSING_MS : WHILE_ALLOWED_MS, feed.signal);
        } catch (error) {
          feed.fail(error);
          await pause(backoff(++failures, 100, WHILE_MISSING_MS), feed.signal);
        }
      }
    },
  };
  sources.set(client, source);
  return source;
}
