import { awsFaults, MOTO_ACCOUNT, startProxy } from '@deckhands/testkit';
import { test } from 'vitest';
import { AWSManagedControlPlane } from '../src/api/kinds.ts';
import { lbCondition } from '../src/operator.ts';
import { capaTag } from './aws.ts';
import { createWorld, kubeconfig, type World } from './world.ts';

const tagged = (cluster: string) => ({ tags: { [`kubernetes.io/cluster/${cluster}`]: 'owned' } });

async function sweep(worlds: World[], flags: object = {}, as = kubeconfig) {
  const progress: string[] = [];
  const outcome = await lbCondition.commands.sweep({
    kubeconfig: as,
    namespaces: worlds.map(({ namespace }) => namespace),
    flags: {
      region: worlds.map(({ region }) => region),
      'aws-requests-per-second': '1000',
      ...flags,
    },
    logOutput: { write: (line: string) => void progress.push(line.trim()) },
  });
  const verdicts = outcome.result.regions.flatMap(({ clusters }) =>
    clusters.map(({ name, verdict, evidence }) => `${name} ${verdict}: ${evidence.join(', ')}`),
  );
  return { ...outcome, verdicts, progress };
}

const NO_SIGN = 'no instance, no EKS cluster, no healthy target';

test.concurrent('what is gone is kept apart from what is ours, alive elsewhere, or too new to tell', async (t) => {
  const [w, eks] = [await createWorld(t), await createWorld(t, AWSManagedControlPlane)];
  const group = await w.aws.securityGroup('web', tagged('gone'));
  await w.aws.classic('gone-web', { ...tagged('gone'), securityGroups: [group.id] });
  await w.aws.targetGroup('gone-group', { tags: { 'elbv2.k8s.aws/cluster': 'gone' } });
  await w.aws.securityGroup('nodes', tagged('gone'));
  await (await w.aws.instance(tagged('gone'))).remove();
  for (const name of ['ours', 'stopped', 'hosted', 'rebuilt'])
    await w.aws.classic(name, tagged(name));
  await w.create('ours');
  await w.create('rebuilt', { spec: { network: { vpc: { id: 'vpc-0123' } } } });
  await (await w.aws.instance({ tags: capaTag('stopped') })).stop();
  await w.aws.eksCluster('hosted');
  await (await (await w.aws.v2('serving', tagged('serving'))).listen('untagged')).register();
  const role = { 'sigs.k8s.io/cluster-api-provider-aws/role': 'apiserver' };
  await w.aws.classic('new-apiserver', { tags: { ...capaTag('new'), ...role } });
  await w.aws.classic('shared', { tags: { 'kubernetes.io/cluster/tenant': 'shared' } });
  await w.aws.classic('untagged');
  await eks.create('shop');
  await eks.aws.classic('web', tagged(`${eks.namespace}_shop`));

  const { code, verdicts, result, text } = await sweep([w, eks]);
  t.expect(verdicts).toEqual([
    `gone Gone: ${NO_SIGN}`,
    `rebuilt Gone: ${NO_SIGN}`,
    `new Unknown: ${NO_SIGN}, may be starting: its API load balancer is younger than --min-age`,
    'hosted NotOurs: an EKS cluster',
    'serving NotOurs: a healthy target',
    'stopped NotOurs: 1 instance',
  ]);
  t.expect(code).toBe(1);
  t.expect(result.regions).toMatchObject([
    { verdict: 'Leftovers', account: MOTO_ACCOUNT, managed: 1 },
    { verdict: 'Clean', managed: 1 },
  ]);
  t.expect(result.regions[0].clusters[0].resources).toMatchObject([
    { type: 'load balancer', id: 'gone-web', ageSeconds: t.expect.any(Number) },
    { type: 'target group', name: 'gone-group' },
    { type: 'security group', id: group.id },
  ]);
  t.expect(text).toMatch(
    /gone in vpc-\w+: gone \(no instance.*\n.*load balancer gone-web, \d+[sm] old\n/,
  );
  t.expect(text).not.toContain('load balancer hosted');
  t.expect((await sweep([w], { 'min-age': '0' })).verdicts).toContain(`new Gone: ${NO_SIGN}`);
  t.expect((await sweep([eks])).code).toBe(0);
});

test.concurrent('a region that cannot be read in full is never clean, and the others are still swept', async (t) => {
  const [w, other] = [await createWorld(t), await createWorld(t)];
  await w.aws.classic('untagged');
  for (const action of [
    'GetCallerIdentity',
    'DescribeTargetGroups',
    'DescribeTags',
    'DescribeSecurityGroups',
  ]) {
    for (const fault of [awsFaults.deny, awsFaults.empty]) {
      const recover = w.intercept(action, fault);
      const { code, result, text } = await sweep([w, other], { 'aws-only': true });
      t.expect([code, result.regions.map(({ verdict }) => verdict)]).toEqual([
        3,
        ['Unknown', 'Clean'],
      ]);
      t.expect(text).toContain(action);
      recover();
    }
  }
});

test.concurrent('a cluster is not gone while any sign of life cannot be read', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('web', tagged('shop'));
  for (const action of ['DescribeInstances', 'ListClusters', 'DescribeInstanceHealth']) {
    for (const fault of [awsFaults.deny, awsFaults.empty]) {
      const recover = w.intercept(action, fault);
      const { code, verdicts } = await sweep([w], { 'aws-only': true });
      t.expect([code, verdicts]).toEqual([
        3,
        [t.expect.stringMatching(/^shop Unknown: .*not read/)],
      ]);
      recover();
    }
  }
});

test.concurrent('it needs a region, and a management cluster that it can read', async (t) => {
  const w = await createWorld(t);
  await t.expect(sweep([w], { region: [] })).rejects.toThrow('with --region');
  await t
    .expect(sweep([w], { region: ['eu-west-1,eu-west-2'] }))
    .rejects.toThrow('not an AWS region');
  await t.expect(sweep([{ ...w, namespace: 'flete' }])).rejects.toThrow('flete does not exist');
  const kubernetes = await startProxy(kubeconfig);
  t.onTestFinished(() => kubernetes.stop());
  kubernetes.answer({ path: '/awsmanagedcontrolplanes' }, { status: 403 });
  await t
    .expect(sweep([w], {}, kubernetes.kubeconfig))
    .rejects.toThrow('Cannot read AWSManagedControlPlane');
  t.expect(w.calls()).toEqual([]);
});

/** An account with more load balancers than moto can make in time, twenty to a cluster. */
function fill(w: World, count: number) {
  const answer = (action: string, result: string) => ({
    status: 200,
    body: `<Response><${action}Result>${result}</${action}Result></Response>`,
  });
  w.intercept(
    'DescribeLoadBalancers',
    ({ params }) => {
      const from = Number(params.get('Marker'));
      const to = Math.min(from + Number(params.get('PageSize')), count);
      const members = Array.from(
        { length: to - from },
        (_, index) => `<member><LoadBalancerArn>lb-${from + index}</LoadBalancerArn></member>`,
      );
      const next = to < count ? `<NextMarker>${to}</NextMarker>` : '';
      return answer(
        'DescribeLoadBalancers',
        `<LoadBalancers>${members.join('')}</LoadBalancers>${next}`,
      );
    },
    ({ params }) => params.get('Version') === '2015-12-01',
  );
  w.intercept('DescribeTags', ({ params }) => {
    const members = [...params.values()]
      .filter((value) => value.startsWith('lb-'))
      .map((arn) => {
        const key = `kubernetes.io/cluster/c${Math.floor(Number(arn.slice(3)) / 20)}`;
        const tags = `<Tags><member><Key>${key}</Key><Value>owned</Value></member></Tags>`;
        return `<member><ResourceArn>${arn}</ResourceArn>${tags}</member>`;
      });
    return answer('DescribeTags', `<TagDescriptions>${members.join('')}</TagDescriptions>`);
  });
}

test.concurrent.for([
  [400, 27],
  [2000, 111],
])(
  '%i load balancers take %i calls, within the limit and with progress',
  async ([count, calls], t) => {
    const w = await createWorld(t);
    fill(w, count);
    const [rate, burst, began] = [15, 60, performance.now()];
    const { result, progress } = await sweep([w], {
      'aws-only': true,
      'aws-requests-per-second': `${rate}`,
    });
    const tookSeconds = (performance.now() - began) / 1000;
    t.expect(result.regions[0].clusters.flatMap(({ resources }) => resources)).toHaveLength(count);
    t.expect(w.calls()).toHaveLength(calls);
    // A slow machine only loosens this. The call to STS has no limit.
    t.expect(calls - 1).toBeLessThanOrEqual(burst + rate * tookSeconds + 1);
    t.expect(progress).toContain(`${w.region}: reading tags, ${count / 2} of ${count}`);
    t.expect(progress.length).toBeLessThan(25);
  },
);
