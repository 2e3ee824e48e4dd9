import { expect, test } from 'vitest';
import { aGuard, anObject, anEntry, DELETED } from '../../test/samples.ts';
import type { Guard } from '../api/guard.ts';
import { dependentsIn } from '../observe/dependents.ts';
import type { Target } from '../observe/observed.ts';
import { nextStep } from './index.ts';

const held = { finalizers: ['deckhands.dev/guard-g'] };
const draining = anObject('hub', { ...held, deletionTimestamp: DELETED });
const none = dependentsIn([]);
const doomed = dependentsIn([{ entry: anEntry({ policy: 'Delete' }), objects: [anObject('a')] }]);
const unknown = dependentsIn([
  { entry: anEntry(), objects: [], problem: { reason: 'Forbidden', message: '' } },
]);

const decision = ({
  guard = aGuard(),
  now = new Date(DELETED),
  ...target
}: Partial<Target & { guard: Guard; now: Date }>) =>
  nextStep(
    guard,
    { object: draining, isSelected: true, dependents: doomed, ...target },
    now,
    'own',
  );

test('a release and a delete both rest on the dependents', () => {
  expect(decision({ dependents: none })).toMatchObject({ action: 'unmark', wave: Infinity });
  expect(decision({})).toMatchObject({ action: 'deleteDue', wave: 0 });
  const idle = { guard: aGuard({ attach: 'WhileInUse' }), object: anObject('hub', held) };
  expect(decision({ ...idle, dependents: none })).toMatchObject({
    action: 'unmark',
    wave: Infinity,
  });
});

test.for([unknown, undefined])('dependents that are not known count as present', (dependents) => {
  expect(decision({ dependents })).toEqual({ phase: 'Draining', because: 'it has been deleted' });
  const guard = aGuard({ mode: 'Deny' });
  expect(decision({ guard, dependents, object: anObject('hub') }).action).toBe('mark');
});

test('nothing is deleted for a target that is alive, deselected or not held', () => {
  expect(decision({ object: anObject('hub', held) }).action).toBeUndefined();
  expect(decision({ isSelected: false }).action).toBe('unmark');
  expect(
    decision({ object: anObject('hub', { deletionTimestamp: DELETED }) }).action,
  ).toBeUndefined();
});

test('a timeout counts from the deletionTimestamp, and only Release lets go', () => {
  const after = (milliseconds: number, action: 'Report' | 'Release') =>
    decision({
      guard: aGuard({ timeout: { after: '30m', action } }),
      dependents: unknown,
      now: new Date(Date.parse(DELETED) + milliseconds),
    });
  expect(after(1_799_999, 'Release').phase).toBe('Draining');
  expect(after(1_800_000, 'Release')).toMatchObject({ action: 'unmark', override: 'TimedOut' });
  expect(after(1e12, 'Report').phase).toBe('Draining');
});

test('force-release needs the value true', () => {
  const annotated = (value: string) =>
    anObject('hub', { ...held, annotations: { 'deckhands.dev/force-release': value } });
  expect(decision({ object: annotated('true') }).phase).toBe('Exempt');
  expect(decision({ object: annotated('false') }).phase).toBe('Guarded');
});

const RBAC = 'rbac.authorization.k8s.io/v1';
test.for([
  ['v1', 'Namespace', 'own', 'Refused'],
  ['v1', 'Namespace', 'other', 'Guarded'],
  [
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'deletionguards.deckhands.dev',
    'Refused',
  ],
  [RBAC, 'ClusterRole', 'hub-finalizer', 'Refused'],
  [RBAC, 'RoleBinding', 'hub-finalizer-leader-election', 'Refused'],
  ['v1', 'ServiceAccount', 'hub-finalizer', 'Refused'],
  ['apps/v1', 'Deployment', 'hub-finalizer', 'Refused'],
  ['example.com/v1', 'Role', 'hub-finalizer', 'Guarded'],
] as const)('%s %s %s is %s', ([apiVersion, kind, name, phase]) => {
  expect(decision({ object: anObject(name, {}, { apiVersion, kind }) }).phase).toBe(phase);
});

test("the operator's roles are known by their label too", () => {
  const labels = { 'app.kubernetes.io/name': 'hub-finalizer' };
  const object = anObject('any', { labels }, { apiVersion: RBAC, kind: 'Role' });
  expect(decision({ object }).problem?.reason).toBe('OwnResource');
});
