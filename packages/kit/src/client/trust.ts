// Which servers' certificates are accepted. The rules are Go's, and so kubectl's.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { isIP, isIPv6 } from 'node:net';
import tls from 'node:tls';

const CERTIFICATE = /^-----BEGIN ([A-Z\d ]*CERTIFICATE)-----[^-]*-----END \1-----/gm;

/** The certificates in PEM text that can be read. TLS itself would stop at the first that cannot. */
export function certificatesIn(pem: string): string[] {
  return (pem.replace('\ufeff', '').match(CERTIFICATE) ?? []).filter((block) => {
    try {
      return Boolean(new X509Certificate(block));
    } catch {
      return false;
    }
  });
}

/** Trusts each certificate in `ca`, be it a root or not. With no `ca`, trusts what the machine does. */
export function trusting(ca: string | undefined): tls.SecureContextOptions {
  if (!ca) return { ca: machineAuthorities() };
  return { ca: certificatesIn(ca), allowPartialTrustChain: true };
}

/** Trusts both `ca` and what the machine does, since either may have signed a proxy's certificate. */
export function alsoTrusting(ca: string | undefined): tls.SecureContextOptions {
  if (!ca) return trusting(ca);
  return trusting([ca, ...(machineAuthorities() ?? nodeAuthorities())].join('\n'));
}

/** Node's own authorities and the operating system's, which Node lists from 22.15 on. */
function machineAuthorities(): string[] | undefined {
  const { getCACertificates: list }: typeof tls & AuthorityLister = tls;
  return list && [...list('default'), ...list('system')];
}

interface AuthorityLister {
  readonly getCACertificates?: (store: 'default' | 'system') => string[];
}

function nodeAuthorities(): readonly string[] {
  try {
    return [...tls.rootCertificates, readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? '', 'utf8')];
  } catch {
    // The variable is unset, or Node has already warned about its file.
    return tls.rootCertificates;
  }
}

/** Asks for the certificate of `name`, and accepts no other, whatever the socket is connected to. */
export function expecting(name: string): tls.ConnectionOptions {
  return {
    // TLS cannot ask for an address.
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => {
      if (!isIPv6(name)) return tls.checkServerIdentity(name, certificate);
      // Node 22.23, 24.17 and 26.4, among others, take an IPv6 address for a domain name.
      if (new X509Certificate(certificate.raw).checkIP(name)) return undefined;
      return new Error(`${name} is not in the cert's altnames: ${certificate.subjectaltname}`);
    },
  };
}
