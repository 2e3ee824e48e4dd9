import { SpanStatusCode, trace } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { expect, onTestFinished, test } from 'vitest';
import { Event } from '../../src/api/kinds/index.ts';
import { EventRecorder } from '../../src/operator/event-recorder.ts';
import { createLogger } from '../../src/telemetry/log.ts';
import { controller, externalKind, sampledGauge } from '../../src/index.ts';
import { admin, Colours, sandbox, Widget } from '../support/widgets.ts';

const listening = { metricsBindAddress: '127.0.0.1:0', healthProbeBindAddress: '127.0.0.1:0' };
const fetched = async (url) => {
  const response = await fetch(url);
  return { status: response.status, body: await response.text() };
};
const eventsIn = async ({ namespace }) => (await admin.list(Event, { namespace })).items;

test('/readyz follows the watches and the Lease, and /healthz does not blame us for them', async () => {
  const box = await sandbox();
  const Missing = externalKind({
    group: 'missing.example.com',
    version: 'v1',
    kind: 'Missing',
    scope: 'Cluster',
  });
  const firstList = box.proxy.holdRequest({ path: '/configmaps' });
  const noLease = box.proxy.answer({ path: '/leases' }, { status: 403 });
  const { probesUrl } = await box.start(
    controller(Widget, { reads: [Colours, Missing], reconcile() {} }),
    {
      ...listening,
      leaderElect: true,
      leaderElectionNamespace: box.namespace,
    },
  );
  const expectReady = (status, text) =>
    expect
      .poll(() => fetched(`${probesUrl}/readyz`))
      .toEqual({ status, body: expect.stringContaining(text) });

  await expectReady(503, '[-] ConfigMap: ConfigMap is not synced yet');
  firstList.clear();
  await expectReady(503, '[-] Leader election: ');
  noLease.clear();
  await expectReady(
    200,
    '[+] Missing.missing.example.com: Missing.missing.example.com is not installed',
  );
  box.proxy.answer({ path: '/configmaps' }, { status: 500 });
  box.proxy.resetConnections({ path: '/configmaps', watch: true });
  await expectReady(503, '[-] ConfigMap: Cannot read ConfigMap');
  expect(await fetched(`${probesUrl}/healthz`)).toEqual({ status: 200, body: 'ok\n' });
});

test("metrics have controller-runtime's names and labels", async () => {
  const box = await sandbox();
  await Promise.all(['good', 'later', 'buggy'].map((name) => box.create(Widget, name)));
  const reconcile = ({ metadata }, ctx) => {
    if (metadata.name === 'later') ctx.requeueAfter(3_600_000);
    if (metadata.name === 'buggy') metadata.no.such();
  };
  const { metricsUrl } = await box.start(controller(Widget, { name: 'counted', reconcile }), {
    ...listening,
    leaderElect: true,
    leaderElectionNamespace: box.namespace,
  });
  await expect.poll(() => box.runsOf('good') + box.runsOf('later')).toBe(2);
  await expect.poll(() => box.logged('Reconcile failed')).not.toEqual([]);
  const { body } = await fetched(`${metricsUrl}/metrics`);
  const own = 'controller="counted"';
  const queue = `name="counted",${own}`;
  const expected = [
    `controller_runtime_reconcile_total{${own},result="success"} 1`,
    `controller_runtime_reconcile_total{${own},result="requeue_after"} 1`,
    `controller_runtime_reconcile_total{${own},result="requeue"} 0`,
    `controller_runtime_reconcile_timeouts_total{${own}} 0`,
    `controller_runtime_max_concurrent_reconciles{${own}} 8`,
    `controller_runtime_active_workers{${own}} `,
    `controller_runtime_reconcile_time_seconds_count{${own}} `,
    `workqueue_depth{${queue},priority="0"} `,
    ...[
      'adds_total',
      'retries_total',
      'queue_duration_seconds_sum',
      'work_duration_seconds_sum',
      'unfinished_work_seconds',
      'longest_running_processor_seconds',
    ].map((name) => `workqueue_${name}{${queue}} `),
    'leader_election_master_status{name="widgets"} 1',
    'process_resident_memory_bytes ',
  ];
  expect(expected.filter((line) => !body.includes(`\n${line}`))).toEqual([]);
  expect(body).toMatch(/reconcile_errors_total\{controller="counted"\} [1-9]/);
  expect(body).toMatch(/reconcile_panics_total\{controller="counted"\} [1-9]/);
  expect(body).toMatch(/^rest_client_requests_total\{.*code="200".*\} [1-9]/m);
});

test("an object's series follow its runs, and go when it does", async () => {
  const box = await sandbox();
  const sizes = sampledGauge({ name: 'widget_size', help: 'Size.', labels: ['size'] });
  await box.create(Widget, 'w');
  const reconcile = ({ spec }, ctx) => {
    ctx.report(sizes, { size: String(spec.size) }, () => spec.size);
    ctx.conditions.set('Ready', spec.size === 1, 'Measured');
  };
  const { metricsUrl } = await box.start(
    controller(Widget, { conditions: ['Ready'], reconcile }),
    listening,
  );
  const expectSeries = () =>
    expect.poll(async () =>
      (await fetched(`${metricsUrl}/metrics`)).body.match(
        /^(widget_size|deckhands_condition)\{.*/gm,
      ),
    );
  const ready = (status) =>
    `deckhands_condition{kind="Widget",namespace="${box.namespace}",name="w",type="Ready",status="${status}"} 1`;

  await expectSeries().toEqual([ready('True'), 'widget_size{size="1"} 1']);
  await box.patch(Widget, 'w', { spec: { size: 2 } });
  await expectSeries().toEqual([ready('False'), 'widget_size{size="2"} 2']);
  await box.remove(Widget, 'w');
  await expectSeries().toBeNull();
});

test('repeats of an Event are counted in one object, and a burst of distinct ones all arrive', async () => {
  const box = await sandbox();
  const widget = await box.create(Widget, 'w');
  const reconcile = (_, ctx) => {
    for (let count = 0; count < 100; count++) {
      ctx.event({ type: 'Warning', reason: 'Same', message: 'again' });
      ctx.event({ reason: 'Distinct', message: `number ${count}` });
    }
  };
  await box.start(controller(Widget, { reconcile }));
  await expect.poll(() => eventsIn(box)).toHaveLength(101);
  await box.patch(Widget, 'w', { spec: { size: 2 } });
  await expect
    .poll(async () => (await eventsIn(box)).filter(({ reason }) => reason === 'Same'))
    .toMatchObject([
      {
        count: 200,
        type: 'Warning',
        source: { component: 'widgets' },
        involvedObject: { kind: 'Widget', uid: widget.metadata.uid },
      },
    ]);
});

test('a flood of Events is combined, and its counts still add up', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = (_, ctx) => {
    for (let count = 0; count < 3000; count++)
      ctx.event({ reason: 'Flood', message: `drop ${count}` });
  };
  await box.start(controller(Widget, { reconcile }), { logLevel: 'silent' });
  await expect
    .poll(() => box.writes().filter(({ status }) => status === 201), { timeout: 80_000 })
    .toHaveLength(1001);
  const events = await eventsIn(box);
  expect(events.reduce((sum, { count }) => sum + count, 0)).toBe(3000);
  expect(events.map(({ message }) => message)).toContain(
    '(combined from similar events): drop 2999',
  );
});

test('an Event survives a lost reply, and is not doubled', async () => {
  const box = await sandbox();
  box.proxy.loseReply({ path: '/events' }, { times: 1 });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, { reconcile: (_, ctx) => ctx.event({ reason: 'Once', message: '' }) }),
  );
  await expect
    .poll(() => box.proxy.matching({ path: '/events' }).map(({ status }) => status))
    .toContain(409);
  expect(await eventsIn(box)).toMatchObject([{ count: 1 }]);
});

test('a standing Event is sent when its state begins, and again only if it ends and returns', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w', { spec: { size: 10 } });
  const reconcile = ({ spec }, ctx) => {
    if (spec.size > 9) ctx.event({ reason: 'Large', message: 'it is large', standing: true });
  };
  await box.start(controller(Widget, { reconcile }));
  const sent = [];
  for (const [runs, size] of [10, 11, 1, 12].entries()) {
    await box.patch(Widget, 'w', { spec: { size } });
    await expect.poll(() => box.runsOf('w')).toBe(runs + 1);
    sent.push(box.logged('Event').length);
  }
  expect(sent).toEqual([1, 1, 1, 2]);
});

test('each reconcile is a span, marked if it failed', async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(
    new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }),
  );
  onTestFinished(() => trace.disable());
  const box = await sandbox();
  await box.create(Widget, 'w');
  const failures = [new Error('first try')];
  await box.start(
    controller(Widget, { reconcile: () => failures.length > 0 && Promise.reject(failures.pop()) }),
  );
  const attributes = { 'k8s.object.key': `${box.namespace}/w` };
  await expect
    .poll(() =>
      exporter.getFinishedSpans().filter((span) => span.attributes.result !== 'postponed'),
    )
    .toMatchObject([
      {
        name: 'reconcile widget',
        attributes,
        status: { code: SpanStatusCode.ERROR, message: 'first try' },
      },
      { name: 'reconcile widget', attributes, status: { code: SpanStatusCode.UNSET } },
    ]);
});

test('an Event that waits to be sent or repeated keeps nothing of the object itself', async () => {
  const box = await sandbox();
  const { proxy: about, revoke } = Proxy.revocable(await box.create(Widget, 'w'), {});
  const recorder = new EventRecorder(admin, 'widgets', createLogger('silent'), {});
  recorder.record({ about, type: 'Normal', reason: 'Seen', message: 'once' });
  revoke();
  await recorder.flush();
  expect(await eventsIn(box)).toMatchObject([{ involvedObject: { name: 'w' }, message: 'once' }]);
});
