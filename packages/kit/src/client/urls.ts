// The URLs of a connection. No message quotes one, since it may hold a password.

type Refusal = (problem: string) => Error;

/** An API server's URL. */
export function serverUrl(text: string, refuse: Refusal, defaultProtocol = 'https:'): URL {
  return urlOf(text, 'server', [...new Set([defaultProtocol, 'https:', 'http:'])], refuse);
}

/** A proxy's URL, if there is one. Without a scheme it is `http`. */
export function proxyUrl(
  text: string | undefined,
  refuse: Refusal,
  field = 'proxy-url',
): URL | undefined {
  if (!text) return undefined;
  // Otherwise part of the password would be taken for the host, and be shown in errors.
  const [, userInfo = ''] = /^(?:.*?:\/\/)?(.*)@/s.exec(text) ?? [];
  if (/[/\\?#]|%(?![\da-f]{2})/i.test(userInfo)) {
    throw refuse(`needs the user and password in "${field}" to be percent-encoded`);
  }
  return urlOf(text, field, ['http:', 'https:', 'socks5:', 'socks5h:'], refuse);
}

/** A URL's host, without its port or the brackets of an IPv6 address. */
export function hostOf({ hostname }: URL): string {
  return hostname.replaceAll(/[[\]]/g, '');
}

function urlOf(given: string, field: string, protocols: readonly string[], refuse: Refusal): URL {
  const text = given.trim();
  const url = URL.parse(text.includes('://') ? text : `${protocols[0]}//${text}`);
  if (url?.host && protocols.includes(url.protocol)) return url;
  throw refuse(`needs a URL for "${field}" that starts with ${protocols.join('// or ')}//`);
}
