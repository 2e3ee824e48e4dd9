import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifest, textAt, type Client } from '@deckhands/kit';
import { ClusterRole, ClusterRoleBinding, Namespace } from '@deckhands/kit/kinds';
import type { FaultProxy } from '@deckhands/testkit';
import { parseAllDocuments, stringify } from 'yaml';
import * as z from 'zod';
import type { Scenario } from './scenario.ts';

/** The operator's ServiceAccount, and the namespace of its Lease. */
export const HOME = { namespace: 'operator', name: 'operator' };

/** The ClusterRole with a scenario's own rules. */
export const EXTRA_ROLE = 'extra-rules';

const Manifest = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string(), namespace: z.string().optional() }),
});

/** Creates the account with the roles that `rbac` printed, and with no other rights than `rules`. */
export async function createAccount(
  user: Client,
  printed: string,
  rules: Scenario['rules'] = [],
): Promise<void> {
  const objects = parseAllDocuments(printed).map((document) => Manifest.parse(document.toJS()));
  const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
  const metadata = { name: EXTRA_ROLE };
  for (const object of [
    ...[...namespaces].map((name) => manifest(Namespace, { metadata: { name } })),
    ...objects,
    manifest(ClusterRole, { metadata, rules }),
    manifest(ClusterRoleBinding, {
      metadata,
      roleRef: { apiGroup: ClusterRole.group, kind: ClusterRole.kind, ...metadata },
      subjects: [{ kind: 'ServiceAccount', ...HOME }],
    }),
  ]) {
    await user.apply(object);
  }
}

/** The account's token, in a file that is replaced as the kubelet would replace it. */
export class TokenFile {
  /** Every token so far, the present one last. */
  readonly issued: string[] = [];
  readonly #folder: string;
  readonly #user: Client;

  constructor(folder: string, user: Client) {
    this.#folder = folder;
    this.#user = user;
  }

  async rotate(): Promise<void> {
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: HOME };
    const reply = await this.#user.subresource(account, 'token', { method: 'POST', body: {} });
    const token = z.string().parse(textAt(reply, ['status', 'token']));
    writeFileSync(join(this.#folder, 'next'), token);
    renameSync(join(this.#folder, 'next'), join(this.#folder, 'token'));
    this.issued.push(token);
  }

  /** The path of a kubeconfig that presents this token to a proxy. */
  kubeconfigFor({ server, ca }: FaultProxy): string {
    const name = 'chaos';
    const path = join(this.#folder, `kubeconfig-${new URL(server).port}`);
    const kubeconfig = {
      clusters: [{ name, cluster: { server, 'certificate-authority-data': btoa(ca) } }],
      users: [{ name, user: { tokenFile: 'token' } }],
      contexts: [{ name, context: { cluster: name, user: name, namespace: HOME.namespace } }],
      'current-context': name,
    };
    writeFileSync(path, stringify(kubeconfig));
    return path;
  }
}
