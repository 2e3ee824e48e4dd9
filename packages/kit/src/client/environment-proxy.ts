// HTTPS_PROXY, HTTP_PROXY and NO_PROXY, as Go and so kubectl read them.
import { BlockList, isIP, isIPv6 } from 'node:net';
import { CredentialsError } from './errors.ts';
import { hostOf, proxyUrl } from './urls.ts';

const LOOPBACK = ['127.0.0.0/8', '::1'];

/** The proxy that the environment gives for a server, if it gives one. */
export async function environmentProxy(server: URL): Promise<URL | undefined> {
  const name = server.protocol === 'http:' ? 'HTTP_PROXY' : 'HTTPS_PROXY';
  const proxy = variable(name);
  const host = hostOf(server);
  if (!proxy || host === 'localhost' || isOwnCluster(host)) return undefined;
  const exempt = variable('NO_PROXY').match(/[^\s,]+/g) ?? [];
  if (isInRanges(host, [...LOOPBACK, ...exempt]) || (await isNamed(server, exempt))) {
    return undefined;
  }
  return proxyUrl(proxy, (problem) => new CredentialsError(`The environment ${problem}`), name);
}

function variable(name: string): string {
  return process.env[name] || process.env[name.toLowerCase()] || '';
}

/** A pod's proxy is for the world outside, and can seldom reach back in. */
function isOwnCluster(host: string): boolean {
  const { KUBERNETES_SERVICE_HOST: own } = process.env;
  return Boolean(own) && (host === own || /^kubernetes\.default(\.svc(\.|$)|$)/.test(host));
}

/** Whether a host is one of the addresses, or in one of the CIDR ranges, among `entries`. */
function isInRanges(host: string, entries: readonly string[]): boolean {
  const ranges = new BlockList();
  for (const entry of entries) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const bits = isIPv6(address) ? 128 : 32;
    const length = Number(prefix ?? bits);
    if (isIP(address) && length <= bits) ranges.addSubnet(address, length, familyOf(address));
  }
  return ranges.check(host, familyOf(host));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}

/** Whether one of `entries` names a server, by its host or a domain above it, and its port if any. */
async function isNamed(server: URL, entries: readonly string[]): Promise<boolean> {
  if (entries.length === 0) return false;
  const { getProxyForUrl } = await import('proxy-from-env');
  // The library reads only the environment, lower case first, and needs a dot to match subdomains.
  const { no_proxy: original } = process.env;
  process.env.no_proxy = entries.flatMap((entry) => [entry, `.${entry}`]).join();
  try {
    return getProxyForUrl(server.href) === '';
  } finally {
    if (original === undefined) delete process.env.no_proxy;
    else process.env.no_proxy = original;
  }
}
