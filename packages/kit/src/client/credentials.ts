import { readFile } from 'node:fs/promises';
import { messageOf } from '../api/text.ts';
import { CredentialsError } from './errors.ts';

/** What one request proves itself and checks the server with. Certificates and keys are PEM. */
export interface Credentials {
  readonly authorization?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly ca?: string | undefined;
}

/** Credentials that may change over time. */
export interface CredentialSource {
  current(): Promise<Credentials>;
  /** Says that the server refused these, so the next call should look again. */
  refused(credentials: Credentials): void;
}

/** Credentials, and the time in milliseconds until which they can be reused. */
export interface Expiring {
  readonly credentials: Credentials;
  readonly until: number;
}

/** How long the contents of token and certificate files are reused. */
export const FILE_REUSE_MS = 10_000;

/** Reuses what `load` gave until it expires or is refused. Callers share one load at a time. */
export function refreshing(load: () => Promise<Expiring>): CredentialSource {
  let cached: Expiring | undefined;
  let loading: Promise<Credentials> | undefined;
  const reload = async (): Promise<Credentials> => {
    try {
      cached = await load();
      return cached.credentials;
    } finally {
      loading = undefined;
    }
  };
  return {
    current: async () => {
      if (cached && Date.now() < cached.until) return cached.credentials;
      return (loading ??= Promise.resolve().then(reload));
    },
    refused: (credentials) => {
      if (cached?.credentials === credentials) cached = undefined;
    },
  };
}

/**
 * Reads a file that credentials depend on. `what` names it in the error, and its path does not,
 * since people paste tokens and keys where a path belongs.
 */
export async function readCredentialFile(path: string, what: string): Promise<string> {
  const text = await readFile(path, 'utf8').catch((error: unknown) => {
    const [, cause = 'its name is not a path'] = /^E[A-Z]+: ([^,]+)/.exec(messageOf(error)) ?? [];
    throw new CredentialsError(`Cannot read ${what}: ${cause}`);
  });
  if (text.includes('\0')) throw new CredentialsError(`Save ${what} as UTF-8 text`);
  return text.replaceAll(/\r\n?/g, '\n');
}

/** The name of a kubeconfig file for a message, unless a kubeconfig itself stands in its place. */
export function shownPath(path: string): string {
  return /[\n{]|: |[A-Za-z\d+]{100}/.test(path) ? "(what looks like a file's contents)" : path;
}

/** The Authorization header for a token. */
export function bearer(token: string): string {
  const trimmed = token.trim();
  if (!/^[ -~]+$/.test(trimmed)) {
    throw new CredentialsError('The token is empty, or has a line break or non-ASCII character');
  }
  return `Bearer ${trimmed}`;
}
