import { expect, test } from 'vitest';
import * as z from 'zod';
import { defineKind } from '../../api/define-kind.ts';
import { Node } from '../../api/kinds/built-in.ts';
import { asKind } from './as-kind.ts';

const Plan = defineKind({
  group: 'example.com',
  version: 'v1',
  kind: 'Plan',
  scope: 'Namespaced',
  spec: z.object({
    keep: z.int().default(3),
    steps: z.array(z.object({ wait: z.string().default('1m') })).optional(),
    extra: z.looseObject({}).optional(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
});
const plan = (fields) => ({
  apiVersion: 'example.com/v1',
  kind: 'Plan',
  metadata: { name: 'a' },
  ...fields,
});

test('an object gets its defaults and the metadata of a new one, and loses its status', () => {
  const spec = { keep: null, steps: [{}], extra: { any: { thing: null } }, labels: { a: 'b' } };
  const metadata = { name: 'a', creationTimestamp: null };
  expect(asKind(Plan, plan({ metadata, spec, status: { old: true } }), 'web')).toEqual(
    plan({
      metadata: {
        name: 'a',
        namespace: 'web',
        uid: expect.any(String),
        resourceVersion: '0',
        generation: 1,
        creationTimestamp: expect.stringMatching(/Z$/),
      },
      spec: { ...spec, keep: 3, steps: [{ wait: '1m' }] },
    }),
  );
});

test('its own namespace and uid stay, but a cluster-scoped object is in no namespace', () => {
  const metadata = { name: 'a', namespace: 'own', uid: 'saved' };
  expect(asKind(Plan, plan({ metadata }), 'web')).toMatchObject({ metadata, spec: { keep: 3 } });
  const node = asKind(Node, { apiVersion: 'v1', kind: 'Node', metadata }, 'web');
  expect(node.metadata).not.toHaveProperty('namespace');
  expect(() => asKind(Plan, plan())).toThrow('needs a metadata.namespace');
});

test.each([
  [{ spec: { keep: 'all' } }, 'Plan a: spec.keep: '],
  [{ spec: { steps: [{ wiat: '1s' }] } }, 'Plan a: spec.steps.0.wiat: there is no such field'],
  [{ keep: 1 }, 'Plan a: keep: there is no such field'],
  [{ kind: 'Pod' }, 'it is not a Plan.example.com'],
  [{ apiVersion: 'example.org/v1' }, 'it is not a Plan.example.com'],
  [{ apiVersion: 'example.com/v2' }, 'its version must be v1, not v2'],
])('%j is refused', (fields, cause) => {
  expect(() => asKind(Plan, plan(fields), 'web')).toThrow(cause);
});
