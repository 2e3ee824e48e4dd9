// Objects for the unit tests.
import type { Outcome } from '../src/act/outcome.ts';
import type { Guard, SeenObject } from '../src/api/guard.ts';
import type { Dependents, Entry } from '../src/observe/observed.ts';

export const CREATED = '2026-01-01T00:00:00Z';
export const DELETED = '2026-01-02T00:00:00Z';

export function anObject(name: string, metadata = {}, rest = {}): SeenObject {
  return {
    apiVersion: 'example.com/v1',
    kind: 'Part',
    metadata: {
      name,
      uid: `uid-${name}`,
      resourceVersion: '',
      creationTimestamp: CREATED,
      ...metadata,
    },
    ...rest,
  };
}

export function anEntry(fields: Partial<Entry> = {}): Entry {
  return {
    name: 'parts',
    kind: { group: 'example.com', version: 'v1', kind: 'Part' },
    policy: 'Wait',
    wave: 0,
    ...fields,
  };
}

export function aGuard(spec: Partial<Guard['spec']> = {}, metadata = {}): Guard {
  return {
    metadata: { name: 'g', creationTimestamp: CREATED, ...metadata },
    spec: {
      target: { apiVersion: 'example.com/v1', kind: 'Hub', name: 'hub' },
      dependents: [{ ...anEntry(), apiVersion: 'example.com/v1', kind: 'Part' }],
      mode: 'Finalizer',
      attach: 'Always',
      ...spec,
    },
  };
}

export function aDraining(object: SeenObject, dependents?: Dependents): Outcome {
  return { guard: aGuard(), object, dependents, isSelected: true, phase: 'Draining', because: '' };
}
