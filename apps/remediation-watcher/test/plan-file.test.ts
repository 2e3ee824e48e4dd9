// `plan -f`, on a cluster that has nodes and no CRD at all.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect, timestamp } from '@deckhands/kit';
import { startControlPlane } from '@deckhands/testkit';
import { afterAll, expect, test } from 'vitest';
import { remediationWatcher } from '../src/operator.ts';
import { pathOf } from './rig.ts';

const bare = await startControlPlane();
afterAll(() => bare.stop());

const admin = await connect({ kubeconfig: bare.kubeconfig });
for (const [index, minutesDown] of [0, 0, 0, 0, 1, 60].entries()) {
  const lastTransitionTime = timestamp(Date.now() - minutesDown * 60_000);
  const conditions = [
    { type: 'Ready', status: minutesDown ? 'False' : 'True', lastTransitionTime },
  ];
  await admin.create({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `worker-${index}` },
    status: { conditions },
  });
}
admin.close();

const manual = readFileSync(pathOf('README.md'), 'utf8');

/** Plans an example, with one piece of its text replaced. */
function plan(example, from: string | RegExp = '', to = '') {
  const file = join(dirname(bare.kubeconfig), `${crypto.randomUUID()}.yaml`);
  writeFileSync(file, readFileSync(pathOf(`examples/${example}.yaml`), 'utf8').replace(from, to));
  return remediationWatcher.commands.plan({
    kubeconfig: bare.kubeconfig,
    flags: { filename: [file] },
  });
}

test("the manual's example says what would happen to each node that is not healthy", async () => {
  const { code, result, text } = await plan('drain');
  expect(result.checks).toMatchObject([
    {
      problems: [],
      nodes: [
        { name: 'worker-5', verdict: 'Remediate', template: 'drain' },
        { name: 'worker-4', verdict: 'Pending' },
      ],
    },
  ]);
  // The last line ends in a time.
  for (const line of text.trimEnd().replace(/\S+$/, '').split('\n')) expect(manual).toContain(line);
  expect(code).toBe(0);
  expect(manual).toContain(
    readFileSync(pathOf('examples/drain.yaml'), 'utf8').replace(/^#.*\n/, ''),
  );
});

test('a node that would be held back has its reason', async () => {
  const { result } = await plan('drain', '51%', '5');
  expect(result.checks[0]?.nodes[0]).toMatchObject({ verdict: 'Wait', reason: 'TooFewHealthy' });
});

test('a missing template fails the plan, and the nodes are still judged', async () => {
  const { code, result } = await plan('workers');
  expect(code).toBe(1);
  expect(result.checks).toMatchObject([
    {
      problems: [{ reason: 'RemediationTemplateNotFound' }],
      nodes: [{ verdict: 'Remediate' }, {}],
    },
  ]);
});

test('a check that could never act fails the plan', async () => {
  const { code, result } = await plan('karpenter');
  expect([code, result.checks[0]?.problems]).toMatchObject([1, [{ reason: 'NoNodesSelected' }]]);
});

test.for([
  ['minHealthy', 'minHealty', /spec.minHealty: there is no such field/],
  ['action: Drain', 'action: drain', /NodeActionTemplate drain.*action/],
  ['minHealthy: 51%', '', /exactly one of minHealthy/],
  [/selector:[^]*DoesNotExist }/, 'selector: {}', /selector must not be empty/],
  [/---[^]*/, '', /There is no NodeHealthCheck in/],
] as const)(
  'a file with %s changed to "%s" is refused, with the cause',
  async ([from, to, cause]) => {
    await expect(plan('drain', from, to)).rejects.toThrow(cause);
  },
);
