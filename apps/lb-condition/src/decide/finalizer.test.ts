import { expect, test } from 'vitest';
import { CAPA_FINALIZER, ESCAPE_ANNOTATION, OPT_IN_LABEL } from '../api/kinds.ts';
import { judgeFinalizer } from './finalizer.ts';

const deletionTimestamp = '2026-01-01T00:00:00Z';
const HOUR = 3_600_000;
const hold = (metadata: object, isReleased: boolean, elapsedMs = 0) =>
  judgeFinalizer(
    { metadata: { deletionTimestamp, labels: { [OPT_IN_LABEL]: 'true' }, ...metadata } } as any,
    isReleased,
    HOUR,
    new Date(Date.parse(deletionTimestamp) + elapsedMs),
  );

test('it waits for AWS until the deadline, counted from the deletion', () => {
  expect(hold({}, false, HOUR - 1)).toMatchObject({
    type: 'wait',
    until: Date.parse(deletionTimestamp) + HOUR,
  });
  expect(hold({}, false, HOUR).type).toBe('abandon');
  expect(hold({}, true).type).toBe('release');
});

test("it outlasts CAPA's finalizer, unless CAPA ignores the object or time is up", () => {
  const finalizers = [CAPA_FINALIZER];
  expect(hold({ finalizers }, true).type).toBe('wait');
  expect(hold({ finalizers }, true, HOUR).type).toBe('release');
  expect(hold({ finalizers, annotations: { 'cluster.x-k8s.io/managed-by': '' } }, true).type).toBe(
    'release',
  );
});

test('the escape annotation must say true, and removing the label does the same', () => {
  expect(hold({ annotations: { [ESCAPE_ANNOTATION]: 'true' } }, false).type).toBe('abandon');
  expect(hold({ annotations: { [ESCAPE_ANNOTATION]: 'false' } }, false).type).toBe('wait');
  expect(hold({ labels: {} }, false).type).toBe('abandon');
});
