import { expect, test } from 'vitest';
import { failureFrom, NotFound } from './calls.ts';

const failure = (name: string, httpStatusCode?: number, code?: string) =>
  failureFrom(
    Object.assign(new Error('secret'), { name, code, $metadata: { httpStatusCode } }),
    'elasticloadbalancing:DescribeTags',
  );

test.each([
  ['Throttling', 400, 'Throttled'],
  ['ThrottlingException', 400, 'Throttled'],
  ['DependencyThrottleException', 400, 'Throttled'],
  ['Unknown', 429, 'Throttled'],
  ['AccessDeniedException', 400, 'AccessDenied'],
  ['InvalidClientTokenId', 403, 'AccessDenied'],
  ['TimeoutError', undefined, 'Timeout'],
  ['NotFound', 404, 'RequestFailed'],
  ['InternalFailure', 500, 'RequestFailed'],
])('%s with status %s is %s, and is no sign of absence', (name, status, reason) => {
  const error = failure(name, status);
  expect(error.problem.reason).toBe(reason);
  expect(error.message).not.toContain('secret');
  expect(error).not.toBeInstanceOf(NotFound);
});

test.each(['AccessPointNotFoundException', 'LoadBalancerNotFoundException'])(
  '%s is absence',
  (name) => {
    expect(failure(name, 400)).toBeInstanceOf(NotFound);
  },
);

test('a fault that could strike any call names none, and odd text is not repeated', () => {
  expect(failure('Error', undefined, 'ECONNRESET').message).toBe(
    'A request to AWS failed (ECONNRESET)',
  );
  expect(failure('token: abc', 503).message).toBe('A request to AWS failed (Error)');
});
