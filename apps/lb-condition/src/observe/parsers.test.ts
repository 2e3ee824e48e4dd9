// Whatever others write, a parser gives a usable value or a short error that names the field.
import { setValueAt } from '@deckhands/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD_ANNOTATION } from '../api/kinds.ts';
import { expectedBy } from './expected.ts';
import { accessFor } from './identity.ts';
import { balancerName } from './limits.ts';
import { generatedName } from './names.ts';
import { recordOn } from './record.ts';
import { PollFailure } from './failure.ts';

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
  fc.constantFrom(undefined, '', 'a/b~c%2F,d="é"', 'constructor', 'x'.repeat(300_000)),
  fc.constant(JSON.parse('{"__proto__": {"name": "a"}, "constructor": 1}')),
);

const pathsIn = (value: object): string[][] =>
  Object.entries(value).flatMap(([key, child]) => [
    [key],
    ...(typeof child === 'object' ? pathsIn(child).map((path) => [key, ...path]) : []),
  ]);

function outcomeOf(read: () => unknown) {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof PollFailure) return error.problem;
    throw error;
  }
}

/** Puts junk in one field of a good value at a time. */
function damage(good: object, read: (damaged: any) => unknown, reason: string) {
  return fc.property(fc.constantFrom(...pathsIn(good)), junk, (path, value) => {
    const damaged = structuredClone(good);
    setValueAt(damaged, path, value);
    const outcome = outcomeOf(() => read(damaged));
    if (JSON.stringify(outcome).length > 10_000) return false;
    if ('value' in outcome) return true;
    const { message } = outcome;
    return outcome.reason === reason && message.includes(path[0]!) && !message.includes('hunter2');
  });
}

const failureOf = (property: fc.IProperty<any>) =>
  fc.defaultReportMessage(fc.check(property, { numRuns: 1000 }));

const region = 'eu-west-1';
const withRecord = (text: string): any => ({
  metadata: { annotations: { [RECORD_ANNOTATION]: text } },
});

test('an AWSCluster', () => {
  const declared = { name: 'a', scheme: 'internal', loadBalancerType: 'nlb' };
  const reported = { name: 'a', arn: 'arn:aws:elb:r:1:x', dnsName: 'a.elb' };
  const spec = {
    region,
    identityRef: { kind: 'AWSClusterRoleIdentity', name: 'a' },
    network: { vpc: { id: 'vpc-1' } },
    controlPlaneEndpoint: { host: 'a.elb', port: 6443 },
    controlPlaneLoadBalancer: declared,
    secondaryControlPlaneLoadBalancer: { ...declared },
  };
  const networkStatus = { apiServerElb: reported, secondaryAPIServerELB: { ...reported } };
  const read = (fields: any) => expectedBy({ ...fields, metadata: { name: 'shop' } });
  expect(
    failureOf(damage({ spec, status: { networkStatus } }, read, 'InvalidSpec')),
  ).toBeUndefined();
});

test('an identity, whose external id no error repeats', () => {
  const spec = {
    roleARN: 'arn:aws:iam::111111111111:role/a',
    sessionName: 'a',
    externalID: 'hunter2',
    durationSeconds: 900,
    inlinePolicy: '{}',
  };
  const identity = { kind: 'AWSClusterRoleIdentity', name: 'a' } as const;
  const read = (fields: object) => {
    const get = () => ({ spec: { ...fields, allowedNamespaces: {} } });
    const reads: any = { get, attempt: (run: () => unknown) => run() };
    return accessFor(reads, { namespace: 'ns', region, identity });
  };
  expect(failureOf(damage(spec, read, 'InvalidIdentity'))).toBeUndefined();
});

test('the record, with a field or its text damaged', () => {
  const primary = { api: 'v2', name: 'a' };
  const record = { account: '111111111111', region, cluster: 'shop', primary };
  const text = JSON.stringify(record);
  const read = (given: string) => recordOn(withRecord(given), undefined);
  expect(read(text)).toEqual(record);
  expect(
    failureOf(damage(record, (damaged) => read(JSON.stringify(damaged)), 'InvalidRecord')),
  ).toBeUndefined();
  fc.assert(
    fc.property(fc.nat(text.length - 1), (length) => {
      expect(() => read(text.slice(0, length))).toThrow(RECORD_ANNOTATION);
    }),
  );
});

test('a generated name is always one that AWS and the record accept', () => {
  const api = fc.constantFrom('classic' as const, 'v2' as const);
  fc.assert(
    fc.property(api, fc.domain(), (which, cluster) => {
      expect(balancerName.safeParse(generatedName(which, 'ns', cluster)).error).toBeUndefined();
    }),
  );
});
