import type { CredentialSource } from './credentials.ts';

/** How to reach an API server. */
export interface Connection {
  /** It may have a path prefix. */
  readonly server: URL;
  /** The context's or the pod's namespace. */
  readonly namespace: string;
  readonly credentials: CredentialSource;
  readonly serverName?: string | undefined;
  readonly skipTlsVerify?: boolean;
  readonly proxy?: URL | undefined;
  readonly headers?: Readonly<Record<string, string | string[]>>;
}
