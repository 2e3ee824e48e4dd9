// Eight tenants' writes hang in an admission webhook, and a ninth tenant arrives.
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { mapEach, textAt, valueAt, type Reference } from '@deckhands/kit';
import { createAuthority, freePort, waitFor } from '@deckhands/testkit';
import { range } from '../../inputs.ts';
import { timed, type Stage } from '../stage.ts';
import { cronJob, guardedSettings, hasPaused, isGuarding, policyOver } from './objects.ts';
import { discard, recordAgainst, untilEach, withOperator } from './trial.ts';

const STUCK_TENANTS = 8;
const LONGEST_WAIT_MS = 2000;

/** What a tenant whose namespace has a CronJob asks of an operator. */
interface Service {
  readonly app: string;
  readonly goal: string;
  ask(stage: Stage, job: Reference, namespace: string): Promise<Reference>;
  isDone(this: void, resource: unknown): boolean;
}

const SERVICES: readonly Service[] = [
  { app: 'pause-handler', goal: 'paused', ask: policyOver, isDone: hasPaused },
  {
    app: 'hub-finalizer',
    goal: 'guarded',
    ask: (stage, _, namespace) => guardedSettings(stage, namespace, 'settings'),
    isDone: (guard) => isGuarding(guard, 1),
  },
];

/** How long the ninth waits to be paused, and to be guarded. */
export async function hangingWebhook(stage: Stage): Promise<void> {
  const { cluster } = stage;
  const hanging = await startWebhook(stage);
  for (const service of SERVICES) {
    const arrive = async (namespace: string): Promise<Reference> =>
      service.ask(stage, await cronJob(stage, namespace, 'nightly'), namespace);
    const resources: Reference[] = [];

    await withOperator(stage, [service.app], async () => {
      for (const _ of range(stage.repeats)) {
        const stuck = await mapEach(range(STUCK_TENANTS), () => cluster.createNamespace('stuck'));
        resources.push(...(await mapEach(stuck, arrive)));
        await waitFor('every write to hang', () => stuck.every((each) => hanging.has(each)));
        const namespace = await cluster.createNamespace();
        const value = await timed(async () => {
          resources.push(await arrive(namespace));
          await untilEach(
            stage,
            resources.slice(-1),
            `a ninth to be ${service.goal}`,
            service.isDone,
          );
        });
        const metric = `Eight tenants behind a webhook that hangs: until a ninth is ${service.goal}`;
        recordAgainst(stage, metric, { value, most: LONGEST_WAIT_MS, unit: 'ms' });
      }
    });
    await discard(stage, resources);
  }
}

/** A webhook that never answers for namespaces called `stuck-*`. Gives those that it has kept waiting. */
async function startWebhook(stage: Stage): Promise<ReadonlySet<string | undefined>> {
  const { client, cluster } = stage;
  const hanging = new Set<string | undefined>();
  const authority = await createAuthority();
  let hasAnswered = false;
  const admit = (body: unknown, outgoing: ServerResponse): void => {
    const request = valueAt(body, ['request']);
    const namespace = textAt(request, ['namespace']);
    if (namespace?.startsWith('stuck')) return void hanging.add(namespace);
    hasAnswered = true;
    const response = { uid: textAt(request, ['uid']), allowed: true };
    const review = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response };
    outgoing.setHeader('content-type', 'application/json').end(JSON.stringify(review));
  };
  const server = createServer(await authority.issueForLoopback(), (incoming, outgoing) => {
    json(incoming).then(
      (body) => admit(body, outgoing),
      () => outgoing.destroy(),
    );
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  stage.defer(() => server.close().closeAllConnections());

  const resources = ['configmaps', 'cronjobs'];
  await client.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'hangs' },
    webhooks: [
      {
        name: 'hangs.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 30,
        clientConfig: { url: `https://127.0.0.1:${port}`, caBundle: btoa(authority.cert) },
        rules: [{ operations: ['UPDATE'], apiGroups: ['*'], apiVersions: ['v1'], resources }],
      },
    ],
  });
  const probe = await cronJob(stage, await cluster.createNamespace(), 'probe');
  await waitFor('the webhook to be in force', async () => {
    await client.patch(probe, { merge: {} });
    return hasAnswered;
  });
  return hanging;
}
