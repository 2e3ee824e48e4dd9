// From an AWSCluster and AWS's description of its load balancers to the decision.
import { describe, expect, test } from 'vitest';
import { CAPA_FINALIZER, FINALIZER, OPT_IN_LABEL, RECORD_ANNOTATION } from '../api/kinds.ts';
import { UNDESCRIBED } from '../observe/control-plane.ts';
import { expectedBy } from '../observe/expected.ts';
import { accountMismatch } from './account.ts';
import { compare } from './comparison.ts';
import { judgeHealth } from './health.ts';
import { decide } from './index.ts';
import { judgeTeardown } from './teardown.ts';

const [account, region] = ['111111111111', 'eu-west-1'];
const place = { account, region, cluster: 'shop' };
const primary = { api: 'classic', name: 'shop-apiserver' };
const owner = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', name: 'shop' };
const second = { secondaryControlPlaneLoadBalancer: { name: 'inner' } };

function awsCluster({
  spec,
  elb,
  record,
  external,
  deleting,
  owners = [owner],
  ...rest
}: any): any {
  const annotations = {
    ...(record && { [RECORD_ANNOTATION]: JSON.stringify(record) }),
    ...(external && { 'cluster.x-k8s.io/managed-by': '' }),
  };
  const deletionTimestamp = deleting ? '2026-01-01T00:00:00Z' : undefined;
  return {
    kind: 'AWSCluster',
    metadata: {
      namespace: 'ns',
      name: 'shop-x7k2p',
      annotations,
      ownerReferences: owners,
      deletionTimestamp,
      labels: { [OPT_IN_LABEL]: 'true' },
      finalizers: rest.finalizers,
    },
    spec: { region, ...spec },
    status: { networkStatus: { apiServerElb: elb }, conditions: rest.conditions },
  };
}
const expectation = (shape: object) => expectedBy(awsCluster(shape));

const balancer = (fields: object = {}): any => ({
  ...primary,
  type: 'load balancer',
  id: primary.name,
  vpcId: 'vpc-1',
  dnsName: 'shop.elb',
  scheme: 'internet-facing',
  state: 'active',
  targets: [{ id: 'i-1', state: 'healthy' }],
  ...fields,
});
const poll = (shape: object, found: any[], leftovers: any[] = []): any => ({
  expected: expectation(shape),
  description: { account, found, leftovers, blindSpots: [] },
});
const comparison = (...args: Parameters<typeof poll>) => compare(poll(...args));
const lookups = (shape: object) => expectation(shape).balancers.map((each) => each.lookups);

describe('finding', () => {
  test.each([
    [undefined, 'classic', 'shop-apiserver'],
    ['classic', 'classic', 'shop-apiserver'],
    ['elb', 'v2', 'ns-shop-apiserver'],
    ['alb', 'v2', 'ns-shop-apiserver'],
    ['nlb', 'v2', 'ns-shop-apiserver'],
  ])("the type %s is sought in the %s API by the owner's name", (loadBalancerType, api, name) => {
    expect(lookups({ spec: { controlPlaneLoadBalancer: { loadBalancerType } } })).toEqual([
      [{ api, name }],
    ]);
  });

  test("the status outranks the spec, and the endpoint counts only for another manager's unnamed one", () => {
    const controlPlaneEndpoint = { host: 'dualstack.API.elb.' };
    const named = { controlPlaneEndpoint, controlPlaneLoadBalancer: { name: 'b' } };
    expect(lookups({ spec: named, elb: { name: 'a' } })).toMatchObject([[{ name: 'a' }]]);
    expect(lookups({ spec: named, elb: { name: '' }, external: true })).toMatchObject([
      [{ name: 'b' }],
    ]);
    expect(lookups({ spec: { controlPlaneEndpoint } })).toEqual([[primary]]);
    expect(lookups({ spec: { controlPlaneEndpoint }, external: true })).toEqual([
      [{ dnsName: 'api.elb' }, primary],
    ]);
  });

  test('a deletion follows what was seen, even after the owner and the spec have forgotten it', () => {
    const seen = { primary: { api: 'v2', name: 'a' }, secondary: { api: 'v2', name: 'b' } };
    const shape = { record: { ...place, ...seen }, deleting: true, owners: [] };
    expect(lookups(shape)).toEqual([[seen.primary], [seen.secondary]]);
    expect(expectation(shape).cluster).toBe('shop');
    expect(lookups({ ...shape, spec: { controlPlaneLoadBalancer: { name: 'c' } } })[0]).toEqual([
      seen.primary,
      { api: 'classic', name: 'c' },
    ]);
  });

  test.each([
    [{ region: undefined }, 'spec.region'],
    [{ controlPlaneLoadBalancer: { name: 'a/b' } }, 'name: not a load balancer name'],
    [{ identityRef: { kind: 'Secret', name: 'a' } }, 'spec.identityRef.kind'],
    [{ controlPlaneLoadBalancer: { loadBalancerType: 'gwlb' } }, 'loadBalancerType'],
    [{ secondaryControlPlaneLoadBalancer: {} }, 'secondaryControlPlaneLoadBalancer needs a name'],
  ])('%j is refused by name', (spec, field) => {
    expect(() => expectation({ spec })).toThrow(field);
  });

  test("an owner's name that would not fit in the record is refused", () => {
    const owners = [{ ...owner, name: 'x'.repeat(300_000) }];
    expect(() => expectation({ owners })).toThrow("The owning Cluster's name");
  });

  test.each(['us-gov-west-1', 'cn-northwest-1', 'eusc-de-east-1', 'us-isob-east-1'])(
    '%s is a region',
    (name) => {
      expect(expectation({ spec: { region: name } }).region).toBe(name);
    },
  );
});

describe('the record', () => {
  test('it is made when it is first seen, and outlasts the load balancer', () => {
    expect(comparison({}, [undefined]).record).toBeUndefined();
    const { record } = comparison({}, [balancer()]);
    expect(record).toEqual({ ...place, primary });
    expect(comparison({ record }, [undefined]).record).toEqual(record);
  });

  test('it is withdrawn when what was seen turns out to be a namesake', () => {
    const shape = { record: { ...place, primary }, spec: { network: { vpc: { id: 'vpc-2' } } } };
    expect(comparison(shape, [balancer()]).record).toBeUndefined();
  });

  test('one copied from another cluster is ignored', () => {
    expect(expectation({ record: { ...place, cluster: 'other', primary } }).record).toBeUndefined();
  });

  test.each([{ account: '222222222222' }, { region: 'us-east-1' }])(
    'an answer from elsewhere than %j counts for nothing',
    (other) => {
      expect(
        accountMismatch(poll({ record: { ...place, ...other, primary } }, [undefined]))?.message,
      ).toMatch(/^The identity reaches/);
    },
  );
});

describe('health', () => {
  const summary = ({ status, reason, severity }: any) =>
    status === 'True' ? status : `${reason}/${severity}`;
  const said = (shape: object, found: any[], isInitialized: boolean) =>
    judgeHealth(
      awsCluster({ external: true }),
      {
        ...comparison(shape, found),
        controlPlane: { ...UNDESCRIBED, isInitialized },
      },
      new Date(),
    )
      .conditions.map(summary)
      .join(' ');

  test.each([
    [{}, {}, false, 'True True'],
    [{ spec: { controlPlaneLoadBalancer: { scheme: 'Internet-facing' } } }, {}, false, 'True True'],
    [{}, undefined, false, 'Provisioning/Info WaitForDNSName/Info'],
    [{}, { dnsName: undefined }, false, 'Provisioning/Info WaitForDNSName/Info'],
    [{ elb: { name: 'a' } }, undefined, false, 'NotFound/Warning LoadBalancerFailed/Warning'],
    [{ record: { ...place, primary } }, undefined, true, 'NotFound/Error LoadBalancerFailed/Error'],
    [{ elb: { dnsName: 'old.elb' } }, {}, true, 'Mismatch/Error LoadBalancerFailed/Error'],
    [{}, { targets: [] }, false, 'NoHealthyTargets/Info True'],
    [{}, { targets: undefined }, true, 'NoHealthyTargets/Error True'],
    [{}, { state: 'active_impaired' }, true, 'Impaired/Warning True'],
    [{}, { state: 'something_new' }, true, 'Impaired/Warning True'],
    [{}, { state: 'active_impaired', targets: [] }, true, 'NoHealthyTargets/Error True'],
  ])('%j with %j (initialized: %s) is %s', (shape, fields, isInitialized, expected) => {
    expect(said(shape, [fields && balancer(fields)], isInitialized)).toBe(expected);
  });

  test('the worse of two load balancers decides each condition', () => {
    const found = [balancer({ targets: [] }), undefined];
    expect(said({ spec: second }, found, true)).toBe('NoHealthyTargets/Error WaitForDNSName/Info');
    const failed = [undefined, balancer({ state: 'failed' })];
    expect(said({ spec: second }, failed, false)).toBe('Failed/Warning LoadBalancerFailed/Warning');
  });
});

describe('teardown', () => {
  const record = { ...place, primary };
  const judge = (shape: object, found: any[], leftovers: any[] = []) =>
    judgeTeardown(comparison({ ...shape, deleting: true }, found, leftovers));
  const said = (...args: Parameters<typeof judge>) =>
    `${judge(...args).api.reason} ${judge(...args).released.reason}`;
  const owned = balancer({ whose: 'owned' });
  const group = { type: 'target group', id: 'g', name: 'g' };

  test('not-found is proof only for what is on record', () => {
    expect(said({ record }, [undefined])).toBe('Deleted AsExpected');
    expect(said({}, [undefined])).toBe('NeverSeen NeverSeen');
    expect(said({ record, spec: second }, [undefined, undefined])).toBe('NeverSeen NeverSeen');
  });

  test('a disabled load balancer needs its account on record too', () => {
    const spec = { controlPlaneLoadBalancer: { loadBalancerType: 'disabled' } };
    expect(said({ spec, record: place }, [])).toBe('Deleted AsExpected');
    expect(said({ spec }, [])).toBe('NeverSeen NeverSeen');
  });

  test('an unowned namesake is not taken for a retained load balancer', () => {
    expect(said({}, [balancer({ whose: 'brought' })])).toBe('Deleting Retained');
    const namesake = balancer({ whose: 'namesake', scheme: 'internal' });
    expect(said({}, [namesake])).toBe('NeverSeen NeverSeen');
  });

  test('a name that is taken in another VPC ends the wait, unless ours was made somewhere', () => {
    const [spec, found] = [
      { network: { vpc: { id: 'vpc-2' } } },
      [balancer({ whose: 'namesake' })],
    ];
    expect(said({ spec }, found)).toBe('Deleted AsExpected');
    expect(said({ spec, elb: primary }, found)).toBe('NeverSeen NeverSeen');
  });

  test('the API load balancer and target groups beside it are the usual wait, and the rest are not', () => {
    expect(judge({ record }, [owned], [owned, group]).hasOtherLeftovers).toBe(false);
    expect(judge({ record }, [owned], [owned, balancer({ id: 'service' })]).hasOtherLeftovers).toBe(
      true,
    );
    expect(judge({ record }, [undefined], [group]).hasOtherLeftovers).toBe(true);
  });

  test('the message stays short however much is left', () => {
    const { message } = judge({ record }, [undefined], Array(3000).fill(group)).released;
    expect(message).toMatch(/^.{1,500} and 2980 more$/);
  });
});

describe('an overdue answer', () => {
  const released = { type: 'LoadBalancersReleased', status: 'True' };
  const deleted = ['LoadBalancerHealthy', 'LoadBalancerReady'].map((type) => ({
    type,
    status: 'False',
    reason: 'Deleted',
  }));
  const decision = (fields: object, isOverdue: boolean, leftovers: any[] = [], found?: any) => {
    const shape = { record: { ...place, primary }, deleting: true, ...fields };
    const latest = poll(shape, [found], leftovers);
    latest.description.isOverdue = isOverdue;
    const observed = { awsCluster: awsCluster(shape), poll: latest, failingForMs: 0 };
    const waits = { 'grace-period': 1000, 'finalizer-deadline': 1000 };
    return decide(observed, new Date('2026-01-01T00:00:00Z'), waits);
  };

  test.each([
    ['Deleted', { conditions: [released], finalizers: [CAPA_FINALIZER] }],
    ['a release', { conditions: deleted }],
    ["the finalizer's removal", { conditions: [...deleted, released], finalizers: [FINALIZER] }],
  ])('is a failed poll where %s would rest on it', (_, fields) => {
    expect(decision(fields, false).restsOn).toBeDefined();
    const { outage, conditions, finalizer } = decision(fields, true);
    expect(outage?.problem.reason).toBe('Timeout');
    expect(conditions.filter(({ status }) => status !== 'Unknown')).toEqual([]);
    expect(finalizer?.type).not.toBe('release');
  });

  test('still names leftovers, and raises no alarm over what is already confirmed', () => {
    const owned = balancer({ whose: 'owned' });
    expect(decision({}, true, [owned], owned).teardown?.released.reason).toBe('ResourcesRemain');
    expect(decision({ conditions: [...deleted, released] }, true).outage).toBeUndefined();
  });
});
