import { expect, test } from 'vitest';
import { leaksOf, nextStepFor } from './advice.ts';

const deletion = (name: string, ...holds: any[]) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'Role',
  resource: 'roles',
  name,
  deletionTimestamp: '2026-01-01T00:00:00Z',
  holds,
});
const finalizer = (name: string, state: string, ...waitsFor: object[]) => ({
  type: 'Finalizer',
  name,
  controller: { name: `${name}-controller`, state },
  waitsFor,
  more: 0,
});

test('the next step is at the bottom of the tree, and a dead service comes before it', () => {
  const nested = finalizer('kubernetes', 'Running', deletion('inner', finalizer('a', 'Running')));
  expect(nextStepFor(deletion('outer', nested))?.message).toContain('a-controller');
  const dead = { type: 'APIService', name: 'v1.b', registration: 'apiservice/v1.b', message: '' };
  expect(nextStepFor(deletion('outer', nested, dead))?.cause).toBe('DeadService');
});

test('a name in a command stays one word', () => {
  const step = nextStepFor(deletion("a'; rm $HOME", finalizer('a', 'NotFound')));
  expect(step?.command).toBe(String.raw`kubectl describe 'roles/a'\''; rm $HOME'`);
});

test('each finalizer has one leak', () => {
  const children = ['b', 'c'].map((name) => deletion(name, finalizer('x', 'Unknown')));
  const leaks = leaksOf(deletion('a', finalizer('foregroundDeletion', 'Running', ...children)));
  expect(leaks.map((leak) => leak.finalizer)).toEqual(['foregroundDeletion', 'x']);
});
