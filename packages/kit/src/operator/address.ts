import { isIPv6 } from 'node:net';
import { quoted } from '../api/text.ts';

/** Where to listen. Without a host, that is on every interface. */
export interface Address {
  readonly host: string | undefined;
  readonly port: number;
}

/** Reads `HOST:PORT`, `[IPV6]:PORT` or `:PORT`. The address `0` is none, and anything else throws. */
export function parseAddress(text: string): Address | undefined {
  if (text === '0') return undefined;
  const [, ipv6, name, port] = /^(?:\[(.+)\]|([\w.-]*)):(\d{1,5})$/.exec(text) ?? [];
  if (Number(port) <= 65_535 && (ipv6 === undefined || isIPv6(ipv6))) {
    return { host: ipv6 ?? (name || undefined), port: Number(port) };
  }
  throw new Error(
    `${quoted(text)} is not an address: use HOST:PORT, [IPV6]:PORT, :PORT, or 0 for none`,
  );
}
