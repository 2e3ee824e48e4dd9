// moto, and the proxy through which the operator reaches it under the chart's IAM policy.
import { readFileSync } from 'node:fs';
import { startAwsProxy, type AwsHandler, type Reply } from '@deckhands/testkit';
import { afterAll, inject, vi } from 'vitest';

const policy = JSON.parse(readFileSync('../../charts/lb-condition/iam-policy.json', 'utf8'));
export const allowedActions: string[] = policy.Statement[0].Action;

export const moto = inject('moto');
export const proxy = await startAwsProxy(moto, { allow: allowedActions });
afterAll(() => proxy.stop());
await fetch(`${moto.endpoint}/moto-api/reset`, { method: 'POST' });

// Never undone, so that no SDK client in this process can fall back on the machine's own settings.
for (const name of Object.keys(process.env))
  if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
for (const [name, value] of Object.entries(proxy.env)) vi.stubEnv(name, value);

export const capaTag = (cluster: string, value = 'owned') => ({
  [`sigs.k8s.io/cluster-api-provider-aws/cluster/${cluster}`]: value,
});

export const rewrite =
  (change: (body: string) => string): AwsHandler =>
  async (_, forward) => {
    const { status, body } = await forward();
    return { status, body: change(body) };
  };

/** Repeats the first answer to each request, as AWS goes on showing what it is slow to delete. */
export function lag(): AwsHandler {
  const replies = new Map<string, Promise<Reply>>();
  return ({ params }, forward) => {
    if (!replies.has(String(params))) replies.set(String(params), forward());
    return replies.get(String(params))!;
  };
}
