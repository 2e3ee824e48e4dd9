// What we paused is restored even if the target cannot keep its record.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { createAuthority, waitFor } from '@deckhands/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pauseHandler } from '../src/operator.ts';
import { annotation, eventually, proxied, RECORD, rule, setUp, start } from './support.ts';

const shared = setUp({ operator: false });
const HELD = 'deckhands.dev/pause-held';
const targets = [rule('Kustomization', { selector: {} })];
const stripped = { labels: { strip: 'yes' }, spec: { suspend: false } };

/** Removes our label and record from every write to an object with the label `strip`. */
async function strip(request, response) {
  const { apiVersion, kind, request: review } = await json(request);
  const patch = ['labels', 'annotations'].flatMap((field) =>
    Object.keys(review.object.metadata[field] ?? {})
      .filter((key) => key.startsWith('deckhands.dev/'))
      .map((key) => ({ op: 'remove', path: `/metadata/${field}/${key.replace('/', '~1')}` })),
  );
  const answer = {
    uid: review.uid,
    allowed: true,
    patchType: 'JSONPatch',
    patch: btoa(JSON.stringify(patch)),
  };
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ apiVersion, kind, response: answer }));
}

let server, webhook;
beforeAll(async () => {
  const authority = await createAuthority();
  server = createServer(await authority.issueForLoopback(), strip).listen(0, '127.0.0.1');
  await once(server, 'listening');
  webhook = await shared.client.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'strip' },
    webhooks: [
      {
        name: 'strip.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        objectSelector: { matchLabels: stripped.labels },
        clientConfig: {
          url: `https://127.0.0.1:${server.address().port}`,
          caBundle: btoa(authority.cert),
        },
        rules: [
          {
            apiGroups: ['*'],
            apiVersions: ['*'],
            resources: ['kustomizations'],
            operations: ['UPDATE'],
          },
        ],
      },
    ],
  });
  const box = await shared.sandbox();
  const probe = await box.make('Kustomization', 'probe', stripped);
  await waitFor(
    'the webhook',
    async () => !annotation(await box.annotate(probe, { [RECORD]: 'a' }), RECORD),
  );
});
afterAll(async () => {
  await shared.client.delete(webhook);
  server.close().closeAllConnections();
});

describe.concurrent('behind a webhook that strips the record', () => {
  test('the last of several holders restores, even if they let go together', async ({
    onTestFinished,
  }) => {
    const box = await proxied(shared, onTestFinished);
    const target = await box.make('Kustomization', 'addons', stripped);
    const theirs = await box.make('Kustomization', 'theirs', {
      ...stripped,
      spec: { suspend: true },
    });
    const [first, ...others] = await Promise.all(
      ['a', 'b', 'c'].map((name) => box.policy({ paused: true, targets }, name)),
    );
    await Promise.all([first, ...others].map(box.expectPaused));
    await box.expectProblem(first, 'RecordLost', /status.backups/);
    await box.client.delete(first);
    await box.expectGone(first);
    expect(await box.suspendOf(target)).toBe(true);
    await Promise.all(others.map((each) => box.setPaused(each, false)));
    await box.until(target, ({ spec }) => expect(spec.suspend).toBe(false));
    for (const each of others)
      await box.until(each, ({ status }) => expect(status.backups).toBeUndefined());
    for (const each of [target, theirs]) await box.expectUntouched(each);
  });

  test('an operator that dies before it hears of its write loses nothing', async ({
    onTestFinished,
  }) => {
    const box = await proxied(shared, onTestFinished);
    const target = await box.make('Kustomization', 'addons', stripped);
    const reply = box.proxy.holdReply({ method: 'PATCH', path: '/kustomizations/addons' });
    const policy = await box.policy({ paused: true, targets });
    await eventually(() => expect(reply.hits).toHaveLength(1));
    await box.operator.stop();
    await box.setPaused(policy, false);
    const next = await start(shared.kubeconfig, { namespaces: [box.namespace] });
    onTestFinished(() => next.stop());
    await box.expectResumed(policy);
    await box.expectUntouched(target);
  });

  test('list shows the hold, and release --holds ends it', async ({ onTestFinished }) => {
    const box = await proxied(shared, onTestFinished);
    const target = await box.make('Kustomization', 'addons', stripped);
    await box.expectPaused(await box.policy({ paused: true, reason: 'Audit', targets }));
    await box.operator.stop();
    const settings = { kubeconfig: shared.cluster.kubeconfig, namespaces: [box.namespace] };
    const { result } = await pauseHandler.commands.list(settings);
    expect(result.items).toMatchObject([{ holds: [{ reason: 'Audit' }], other: undefined }]);
    await pauseHandler.release({ ...settings, flags: { holds: true } });
    await box.expectUntouched(target);
  });
});

describe.concurrent('a backup', () => {
  test('writes a record that was wiped once again, with its earlier value', async ({
    onTestFinished,
  }) => {
    const box = await proxied(shared, onTestFinished);
    const { target, policy } = await box.holdAddons();
    const held = await box.get(target);
    await box.patch(target, { metadata: { labels: { [HELD]: null }, annotations: null } });
    const again = await box.until(target, (it) => expect(annotation(it, RECORD)).toBeDefined());
    expect(JSON.parse(annotation(again, RECORD))).toEqual(JSON.parse(annotation(held, RECORD)));
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    await box.expectUntouched(target);
  });

  test("of a write that never landed does not undo somebody else's pause", async ({
    onTestFinished,
  }) => {
    const box = await proxied(shared, onTestFinished);
    const target = await box.make('Kustomization', 'addons');
    const refusal = box.proxy.answer(
      { method: 'PATCH', path: '/kustomizations/' },
      { status: 422 },
    );
    const policy = await box.policy({ paused: true, targets });
    const failed = await box.expectCondition(policy, 'Paused', false, 'WriteFailed');
    expect(failed.status.backups).toHaveLength(1);
    const theirs = await box.patch(target, { spec: { suspend: true } });
    await box.setPaused(policy, false);
    refusal.clear();
    await box.expectResumed(policy);
    await box.expectUntouched(theirs);
  });
});
