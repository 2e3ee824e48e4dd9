// AWS's Query protocol. moto checks no signature, so speaking it takes no SDK.
import type { Reply } from '../cluster/request.ts';

/** Sends one request of any protocol. */
export async function send(url: string | URL, init: RequestInit): Promise<Reply> {
  const response = await fetch(url, init);
  return { status: response.status, body: await response.text() };
}

/** Sends one query. */
export function postQuery(
  endpoint: string,
  headers: Record<string, string>,
  body: URLSearchParams,
): Promise<Reply> {
  return send(endpoint, { method: 'POST', headers, body });
}

/** An input as parameters: `{ Tags: [{ Key: 'a' }] }` gives `Tags.member.1.Key=a`. */
export function paramsOf(input: unknown, path: readonly string[] = []): [string, string][] {
  if (typeof input === 'string' || typeof input === 'number') return [[path.join('.'), `${input}`]];
  if (Array.isArray(input)) {
    return input.flatMap((item, index) => paramsOf(item, [...path, 'member', `${index + 1}`]));
  }
  return Object.entries(input ?? {}).flatMap(([key, value]) => paramsOf(value, [...path, key]));
}

/** The text of the first element with a name. */
export function textOf(xml: string, element: string): string {
  const [, found] = new RegExp(`<${element}>([^<]*)<`).exec(xml) ?? [];
  if (found === undefined) throw new Error(`moto's answer has no ${element}: ${xml}`);
  return found;
}
