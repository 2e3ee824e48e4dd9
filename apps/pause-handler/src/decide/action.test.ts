import { setValueAt, valueAt } from '@deckhands/kit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { holdsOf, RECORD_ANNOTATION, recordOf } from '../api/record.ts';
import { parseSwitches } from '../api/switch-file.ts';
import { ASO, BUILT_IN, isOn, switchFor } from '../api/switches.ts';
import { applyAction, misfitOf, nextAction } from './action.ts';

const POLICY = ASO.path[2];
const SAVED = 'sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy';
const builtIn = (group, kind) => switchFor(BUILT_IN, { group, kind });
const suspend = builtIn('batch', 'CronJob');
const requests = builtIn('remediation.medik8s.io', 'NodeHealthCheck');
const capi = builtIn('cluster.x-k8s.io', 'MachinePool');
const [nested] = parseSwitches(
  'switches: [{group: a.b, kind: Thing, field: spec.a.b.paused, value: true}]',
);

const objectWith = ({ spec, ...metadata } = {}) => ({
  apiVersion: 'a.b/v1',
  kind: 'Thing',
  metadata: { name: 'thing', labels: {}, annotations: {}, ...metadata },
  ...(spec && { spec }),
});
const capzOwned = (annotations) =>
  objectWith({
    annotations,
    ownerReferences: [
      {
        apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1',
        kind: 'AzureCluster',
        name: 'a',
        controller: true,
      },
    ],
  });

/** Lets one policy act on an object in place, and returns what it did. */
function act(object, how, policy, wants, enforces = false) {
  const wanted = wants ? [{ policy, cause: 'spec.paused', since: '2026-01-01T00:00:00Z' }] : [];
  const action = nextAction(object, how, {
    wanted,
    ended: wants ? [] : holdsOf(object, policy),
    enforces,
  });
  applyAction(action, object);
  return action?.type;
}

describe.for([
  ['an absent annotation', ASO, objectWith()],
  ['an empty annotation', ASO, objectWith({ annotations: { [POLICY]: '' } })],
  ['an annotation that already pauses', ASO, objectWith({ annotations: { [POLICY]: 'skip' } })],
  ["CAPZ's absent annotation", ASO, capzOwned({})],
  ["CAPZ's empty annotation", ASO, capzOwned({ [POLICY]: '' })],
  ["CAPZ's skip", ASO, capzOwned({ [POLICY]: 'skip' })],
  [
    'an annotation that pauses with any value',
    capi,
    objectWith({ annotations: { [capi.path[2]]: '' } }),
  ],
  ['a false field', suspend, objectWith({ spec: { suspend: false } })],
  ['an empty spec', suspend, objectWith({ spec: {} })],
  ['no spec', suspend, objectWith()],
  ['absent parents', nested, objectWith({ spec: { size: 1 } })],
  ['an empty parent', nested, objectWith({ spec: { a: {} } })],
  ['an absent list', requests, objectWith({ spec: {} })],
  ['an empty list', requests, objectWith({ spec: { pauseRequests: [] } })],
  ['a list with our entry', requests, objectWith({ spec: { pauseRequests: [requests.value] } })],
])('starting from %s', ([, how, original]) => {
  test('any order of two holders pauses while either holds, and restores exactly', () => {
    for (let order = 0; order < 2 ** 6; order++) {
      const object = structuredClone(original);
      const wants = [false, false];
      for (let turn = 0; turn < 6; turn++) {
        const who = (order >> turn) & 1;
        wants[who] = !wants[who];
        expect(act(object, how, `p${who}`, wants[who])).toBeDefined();
        expect(act(object, how, `p${who}`, wants[who])).toBeUndefined();
        const isHeld = wants.includes(true);
        expect(isHeld ? isOn(object, how) : object).toEqual(isHeld || original);
      }
    }
  });
});

test('an edit is left alone, during the hold and after it', () => {
  const object = objectWith({ annotations: { [POLICY]: 'manage' } });
  act(object, ASO, 'a', true);
  object.metadata.annotations[POLICY] = 'detach-on-delete';
  expect(act(object, ASO, 'a', true)).toBeUndefined();
  act(object, ASO, 'a', false);
  expect(object.metadata.annotations).toEqual({ [POLICY]: 'detach-on-delete' });
});

test.for([
  ['enforcing', 'a', true],
  ['a new holder', 'b', false],
])('%s pauses an edited target again, and the edit is what is restored', ([, policy, enforces]) => {
  for (const make of [(annotations) => objectWith({ annotations }), capzOwned]) {
    const object = make({ [POLICY]: 'manage' });
    act(object, ASO, 'a', true);
    delete object.metadata.annotations[POLICY];
    act(object, ASO, policy, true, enforces);
    expect(isOn(object, ASO)).toBe(true);
    for (const each of ['a', 'b']) act(object, ASO, each, false);
    expect(object.metadata.annotations).toEqual({});
  }
});

test.for([
  ['a field', suspend, objectWith({ spec: {} }), [undefined, false]],
  ['an annotation', ASO, objectWith(), [undefined, '', 'manage']],
  ['a list', requests, objectWith({ spec: {} }), [undefined, [], ['theirs']]],
])(
  'whatever holders and a user do to %s, it ends as the user last set it',
  ([, how, bare, values]) => {
    const value = fc.constantFrom(...values);
    const holds = fc.record({
      policy: fc.constantFrom('a', 'b', 'c'),
      wants: fc.boolean(),
      enforces: fc.boolean(),
    });
    fc.assert(
      fc.property(
        value,
        fc.array(fc.oneof(holds, holds, fc.record({ value })), { size: 'medium' }),
        (first, turns) => {
          const [object, untouched] = [structuredClone(bare), structuredClone(bare)];
          for (const turn of [{ value: first }, ...turns]) {
            if (turn.policy) act(object, how, turn.policy, turn.wants, turn.enforces);
            else for (const each of [object, untouched]) setValueAt(each, how.path, turn.value);
            expect(isOn(object, how) || !(turn.wants && turn.enforces)).toBe(true);
          }
          for (const policy of ['a', 'b', 'c']) act(object, how, policy, false);
          expect(object).toEqual(untouched);
        },
      ),
    );
  },
);

test('whatever is in the way of a switch is either restored exactly, or named and left alone', () => {
  // A merge patch cannot store null, so null comes back as absent.
  const content = fc.jsonValue({ maxDepth: 2 }).filter((value) => value !== null);
  fc.assert(
    fc.property(
      fc.constantFrom(suspend, nested, requests),
      fc.nat(),
      content,
      (how, depth, value) => {
        const original = objectWith();
        setValueAt(
          original,
          how.path.slice(0, 1 + (depth % how.path.length)),
          JSON.parse(JSON.stringify(value)),
        );
        const object = structuredClone(original);
        expect(act(object, how, 'a', true)).toBe(misfitOf(original, how) ? undefined : 'pause');
        act(object, how, 'a', false);
        expect(object).toEqual(original);
      },
    ),
  );
});

test("a terminating object stays paused when one of a policy's causes takes over from another", () => {
  const object = objectWith();
  act(object, ASO, 'a', true);
  object.metadata.deletionTimestamp = '2026-01-01T00:00:00Z';
  const wanted = [{ ...holdsOf(object)[0], cause: 'Cluster.cluster.x-k8s.io/a/a' }];
  applyAction(nextAction(object, ASO, { wanted, ended: holdsOf(object), enforces: false }), object);
  expect([isOn(object, ASO), holdsOf(object)]).toEqual([true, wanted]);
});

test('a switch that is given another value mid-hold still restores the first', () => {
  const object = objectWith({ spec: { suspend: false } });
  act(object, suspend, 'a', true);
  for (const wants of [true, false]) act(object, { ...suspend, value: 'yes' }, 'a', wants, true);
  expect(object.spec).toEqual({ suspend: false });
});

test('keys such as __proto__ are ordinary keys in a switch', () => {
  const how = { ...suspend, path: ['spec', '__proto__', 'constructor'] };
  const object = objectWith({ spec: {} });
  act(object, how, 'a', true);
  expect(JSON.stringify(object.spec)).toBe('{"__proto__":{"constructor":true}}');
  act(object, how, 'a', false);
  expect(JSON.stringify(object.spec)).toBe('{}');
});

test('a parent that we made stays once someone else has put a field in it', () => {
  const object = objectWith({ spec: {} });
  act(object, nested, 'a', true);
  object.spec.a.theirs = 1;
  act(object, nested, 'a', false);
  expect(object.spec).toEqual({ a: { theirs: 1 } });
});

test('a skip is not undone once CAPZ has dropped what was saved', () => {
  const object = capzOwned({ [POLICY]: 'manage' });
  act(object, ASO, 'a', true);
  delete object.metadata.annotations[SAVED];
  act(object, ASO, 'a', false);
  expect(object.metadata.annotations).toEqual({ [POLICY]: 'skip' });
});

test('a pause after a resume that only CAPZ saw starts afresh', () => {
  const object = capzOwned({ [POLICY]: 'manage' });
  act(object, ASO, 'a', true);
  delete object.metadata.annotations[SAVED];
  object.metadata.annotations[POLICY] = 'detach-on-delete';
  act(object, ASO, 'a', true);
  expect(object.metadata.annotations).toMatchObject({
    [POLICY]: 'skip',
    [SAVED]: 'detach-on-delete',
  });
});

test("absent stays absent when a pause follows CAPZ's resume, which leaves it empty", () => {
  const object = capzOwned({});
  act(object, ASO, 'a', true);
  setValueAt(object, ASO.path, valueAt(object.metadata.annotations, [SAVED]));
  delete object.metadata.annotations[SAVED];
  for (const wants of [true, false]) act(object, ASO, 'a', wants);
  expect(object.metadata.annotations).toEqual({});
});

test('a lost label is put back', () => {
  const object = objectWith();
  act(object, ASO, 'a', true);
  object.metadata.labels = {};
  act(object, ASO, 'a', true);
  expect(object.metadata.labels).toEqual({ 'deckhands.dev/pause-held': 'true' });
});

describe('the record', () => {
  const holders = '"holders":[{"policy":"a","cause":"spec.paused","since":"2026-01-01T00:00:00Z"}]';

  // These are on targets in users' clusters. Add to them, and never change one.
  test.for([
    [
      `{"version":1,"path":["spec","suspend"],"written":true,"previous":false,${holders}}`,
      suspend,
      { suspend: true },
      { suspend: false },
    ],
    [
      `{"version":1,"path":["spec","suspend"],"written":true,${holders}}`,
      suspend,
      { suspend: true },
      {},
    ],
    [
      `{"version":1,"path":["spec","a","b","paused"],"written":true,"created":2,${holders}}`,
      nested,
      { a: { b: { paused: true } } },
      {},
    ],
    [
      `{"version":1,"path":["spec","pauseRequests"],"written":"x","previous":[],${holders}}`,
      requests,
      { pauseRequests: ['x'] },
      { pauseRequests: [] },
    ],
  ])('%s is restored', ([text, how, spec, restored]) => {
    const object = objectWith({ spec, annotations: { [RECORD_ANNOTATION]: text } });
    act(object, how, 'a', false);
    expect(object).toEqual(objectWith({ spec: restored }));
  });

  test("version 1 of CAPZ's protocol is restored", () => {
    const text = `{"version":1,"path":["metadata","annotations","${POLICY}"],"written":"skip","protocol":"capz","previous":"manage",${holders}}`;
    const object = capzOwned({ [RECORD_ANNOTATION]: text, [POLICY]: 'skip', [SAVED]: 'manage' });
    act(object, ASO, 'a', false);
    expect(object).toEqual(capzOwned({ [POLICY]: 'manage' }));
  });

  test('of version 1 is given its object while the hold lasts', () => {
    const text = `{"version":1,"path":["spec","suspend"],"written":true,${holders}}`;
    const object = objectWith({
      spec: { suspend: true },
      annotations: { [RECORD_ANNOTATION]: text },
    });
    act(object, suspend, 'a', true);
    expect(recordOf(object)).toEqual({
      ...JSON.parse(text),
      version: 2,
      object: 'Thing.a.b/thing',
    });
  });

  test.for([[[false]], [[true, false]]])(
    'of a Cluster that was held by annotation is restored after %j',
    ([steps]) => {
      const how = builtIn('cluster.x-k8s.io', 'Cluster');
      const text = `{"version":1,"path":${JSON.stringify(capi.path)},"written":"true",${holders}}`;
      const annotations = { [RECORD_ANNOTATION]: text, [capi.path[2]]: 'true' };
      const object = objectWith({ spec: { paused: false }, annotations });
      for (const wants of steps) {
        act(object, how, 'a', wants);
        expect([object.spec.paused, isOn(object, capi)]).toEqual([wants, false]);
      }
      expect(object).toEqual(objectWith({ spec: { paused: false } }));
    },
  );

  test.for(['"version":1', '"version":2,"object":"MachineDeployment.cluster.x-k8s.io/thing"'])(
    'with %s that is copied to a MachineSet is not trusted, and destroys nothing',
    (head) => {
      const copy = {
        [RECORD_ANNOTATION]: `{${head},"path":${JSON.stringify(capi.path)},"written":"true",${holders}}`,
      };
      const type = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'MachineSet' };
      const theirs = {
        ...objectWith({ annotations: { ...copy, [capi.path[2]]: 'true' } }),
        ...type,
      };
      expect(act(theirs, capi, 'a', false)).toBeUndefined();

      const ours = { ...objectWith(), ...type };
      act(ours, capi, 'b', true);
      Object.assign(ours.metadata.annotations, copy);
      expect(act(ours, capi, 'b', true)).toBeUndefined();
      act(ours, capi, 'b', false);
      expect(ours.metadata.annotations).toEqual(copy);
    },
  );

  test('is written as documented', () => {
    const object = objectWith({ spec: { suspend: false } });
    act(object, suspend, 'a', true);
    expect(object.metadata.annotations[RECORD_ANNOTATION]).toBe(
      `{"version":2,"object":"Thing.a.b/thing","path":["spec","suspend"],"written":true,"previous":false,${holders}}`,
    );
  });

  test('keeps fields that a later release added', () => {
    const text = `{"version":1,"path":["spec","suspend"],"written":true,"later":1,${holders.replace('}', ',"later":2}')}}`;
    const object = objectWith({
      spec: { suspend: true },
      annotations: { [RECORD_ANNOTATION]: text },
    });
    act(object, suspend, 'b', true);
    expect(recordOf(object)).toMatchObject({ later: 1, holders: [{ later: 2 }, { policy: 'b' }] });
  });

  test.for(['', 'null', '[]', '{"version":1}', '{"version":2}', '{"version":3}'])(
    '%j is never overwritten',
    (text) => {
      const object = objectWith({ annotations: { [RECORD_ANNOTATION]: text } });
      expect(act(object, suspend, 'a', true)).toBeUndefined();
      expect(holdsOf(object)).toEqual([]);
    },
  );
});

test('a window that follows another across downtime is a new pause, also under Yield', () => {
  const object = objectWith({ spec: {} });
  const hold = (since, until) => {
    const wanted = [
      {
        policy: 'a',
        cause: 'spec.windows',
        since: `2026-01-0${since}T00:00:00Z`,
        until: `2026-01-0${until}T00:00:00Z`,
      },
    ];
    applyAction(nextAction(object, suspend, { wanted, ended: [], enforces: false }), object);
    return object.spec.suspend;
  };
  hold(1, 2);
  object.spec.suspend = false;
  expect([hold(1, 3), hold(8, 9)]).toEqual([false, true]);
});
