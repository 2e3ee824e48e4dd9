import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { awsFaults, awsRegion, startAwsProxy, startMoto, startProcess } from '../src/index.ts';

const inherited = [
  'AWS_PROFILE',
  'AWS_SESSION_TOKEN',
  'AWS_CONFIG_FILE',
  'AWS_WEB_IDENTITY_TOKEN_FILE',
  'AWS_CONTAINER_CREDENTIALS_FULL_URI',
  'AWS_ENDPOINT_URL_STS',
];
for (const name of inherited) vi.stubEnv(name, 'from-the-user');
const moto = await startMoto();
afterAll(() => moto.stop());

test("moto serves until reset, and its environment hides the user's AWS settings", async () => {
  const child = startProcess('sh', ['-c', 'env | grep ^AWS_'], { env: moto.env });
  await child.exited;
  expect(child.stdout).not.toContain('from-the-user');
  expect(child.stdout).toContain(`AWS_ENDPOINT_URL=${moto.endpoint}\n`);
  expect(child.stdout).toContain('AWS_EC2_METADATA_DISABLED=true\n');

  const bucket = async (method: string) =>
    (await fetch(`${moto.endpoint}/bucket`, { method })).status;
  await bucket('PUT');
  expect(await bucket('HEAD')).toBe(200);
  await moto.reset();
  expect(await bucket('HEAD')).toBe(404);
});

test('the proxy logs calls, enforces a policy, and fails a call only while told to', async () => {
  const action = 'elasticloadbalancing:CreateLoadBalancer';
  const proxy = await startAwsProxy(moto, { allow: ['ec2:CreateVpc', 'ec2:CreateSubnet', action] });
  onTestFinished(() => proxy.stop());
  const aws = awsRegion(proxy, 'eu-west-1');

  const recover = proxy.intercept((call) => call.action === action, awsFaults.throttle);
  await expect(aws.classic('api')).rejects.toThrow(/Throttling.*refused: testing .* api /);
  recover();
  const balancer = await aws.classic('api', { tags: { team: 'a&b' } });
  expect(proxy.calls.at(-1)).toMatchObject({ action, region: 'eu-west-1', accessKeyId: 'testing' });
  expect(proxy.calls.at(-1)?.params.get('Tags.member.1.Value')).toBe('a&b');
  await expect(balancer.remove()).rejects.toThrow('AccessDenied');
});
