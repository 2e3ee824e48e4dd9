import { setCondition } from '@deckhands/kit';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClusterStatusAggregate } from '../api/kinds.ts';
import { compileJudge } from '../observe/expressions.ts';
import { builtInVerdict, missing } from '../observe/verdict.ts';
import { decide } from './decision.ts';
import { clusterOperatorStatus, versionsOf } from './publishing.ts';

const START = Date.parse('2030-01-01T00:00:00Z');
const resource = { group: 'example.com', plural: 'widgets' };
const WIDGETS = { name: 'widgets', apiVersion: 'example.com/v1', kind: 'Widget' };

const widget = (name: string, ready = 'True', status = {}) => ({
  ...WIDGETS,
  metadata: { name, uid: name, generation: 1 },
  status: { conditions: [{ type: 'Ready', status: ready, reason: 'Said' }], ...status },
});

const rolling = (updatedNumberScheduled) => [
  {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name: 'agent' },
    status: {
      observedGeneration: 1,
      desiredNumberScheduled: 9,
      currentNumberScheduled: 9,
      numberAvailable: 8,
      updatedNumberScheduled,
    },
  },
];

/** An aggregate through time. Each step gives every source's objects, or other evidence. */
function history(sources: object[], rest: any = {}) {
  let status: any = {};
  let published;
  return (second: number, ...shown: any[]) => {
    const now = new Date(START + second * 1000);
    const spec: any = ClusterStatusAggregate.definition!.validate({ sources, ...rest });
    const observations = spec.sources.map((source, index) => {
      if (!Array.isArray(shown[index])) return { source, evidence: shown[index] };
      const judge = compileJudge(source, true);
      const objects = shown[index].map((object) => ({ object, verdict: judge(object) }));
      return { source, evidence: { is: 'read', resource, objects } };
    });
    const result = decide({ aggregate: { spec, status } as any, sources: observations }, now);
    const conditions = result.conditions.reduce(
      (list, condition) => setCondition(list, condition, { now }),
      status.conditions,
    );
    status = JSON.parse(JSON.stringify({ ...result, conditions }));
    const aggregate: any = { metadata: { name: 'all' }, status };
    const publication =
      spec.clusterOperator &&
      clusterOperatorStatus(aggregate, spec.clusterOperator, published, now);
    published = publication?.status;
    const summary = (list) =>
      Object.fromEntries(list.map((c) => [c.type, `${c.status} ${c.reason}`]));
    const seconds = (times) => times.map((time) => (time - START) / 1000);
    return {
      ...status,
      ...summary(conditions),
      message: conditions[0].message,
      deadlines: seconds(result.deadlines),
      published: published && {
        versions: versionsOf(aggregate),
        ...summary(published.conditions),
        deadlines: seconds(publication.deadlines),
      },
    };
  };
}
const once = (source: object, shown: any) =>
  history([{ ...WIDGETS, ...source }], { inertia: { degraded: '0s' } })(0, shown);

describe('counting', () => {
  const fleet = [widget('a'), widget('b', 'False'), widget('c', 'Unknown'), widget('d')];

  test.each([
    ['50%', 'True AsExpected'],
    ['51%', 'Unknown Said'],
    [3, 'Unknown Said'],
    ['100%', 'False Said'],
    [5, 'False MultipleProblems'],
  ])('with two up, one down and one unknown, minAvailable %s is %s', (minAvailable, Available) => {
    expect(once({ minAvailable }, fleet)).toMatchObject({
      Available,
      Degraded: expect.stringMatching(/^True/),
      sources: [{ matched: 4, available: 2 }],
    });
  });

  test('too few matches, or no such kind, is SourceMissing unless minCount is 0', () => {
    const notInstalled = { is: 'not-installed', message: 'no such kind' };
    expect(once({}, []).Available).toBe('False SourceMissing');
    expect(once({ minCount: 2 }, [widget('a')]).message).toBe(
      'widgets: found 1 Widget.example.com, and needs 2',
    );
    expect(once({}, notInstalled).Available).toBe('False SourceMissing');
    expect(once({ minCount: 0, minAvailable: 2 }, []).Ready).toBe('True AsExpected');
    expect(once({ minCount: 0 }, notInstalled).Ready).toBe('True AsExpected');
  });

  test('every name must exist, unless minCount says how many', () => {
    const names = ['a', 'b'];
    expect(once({ names }, [widget('a')]).message).toBe(
      'widgets: found no Widget.example.com named b',
    );
    expect(once({ names, minCount: 1 }, [widget('a')]).Ready).toBe('True AsExpected');
  });

  test('minCount 0 does not excuse a source that cannot be read', () => {
    const evidence = { is: 'unreadable', reason: 'CheckFailed', message: 'no' };
    expect(once({ minCount: 0 }, evidence).Ready).toBe('Unknown CheckFailed');
  });

  test.each([
    ['Critical', 'False', 'True', 'False'],
    ['Degrading', 'True', 'True', 'False'],
    ['Informational', 'True', 'False', 'True'],
  ])('a %s source that is down gives Available=%s Degraded=%s Ready=%s', (impact, ...statuses) => {
    const result = once({ impact }, [widget('a', 'False')]);
    const said = [result.Available, result.Degraded, result.Ready].map(
      (text) => text.split(' ')[0],
    );
    expect(said).toEqual(statuses);
    expect(result.sources[0].problems[0].message).toBe('Widget a: Ready is False');
  });
});

test('many matches are related by namespace, so that one more costs no new entry', () => {
  const many = (length) => Array.from({ length }, (_, n) => widget(`w${n}`));
  expect(once({}, many(10)).relatedObjects).toHaveLength(10);
  expect(once({}, many(11)).relatedObjects).toEqual([
    { group: 'example.com', resource: 'widgets', name: '' },
  ]);
  expect(once({}, [widget('w'.repeat(254))]).relatedObjects).toMatchObject([{ name: '' }]);
});

describe('CEL', () => {
  const rule = { condition: 'Degraded', reason: 'Hot', when: 'object.status.heat > 9' };
  const hot = widget('hot', 'True', { heat: 10 });

  test('rules replace the built-in ones, and a filter leaves objects out', () => {
    const shown = [hot, widget('cool', 'False', { heat: 1 }), widget('other')];
    const source = {
      filter: "object.metadata.name != 'other'",
      rules: [{ ...rule, message: "'at ' + string(object.status.heat)" }],
    };
    expect(once(source, shown)).toMatchObject({
      Available: 'True AsExpected',
      message: 'widgets: Widget hot: at 10',
      sources: [{ matched: 2 }],
    });
  });

  test('an error is Unknown, names the field, and hides no known failure', () => {
    expect(once({ rules: [rule] }, [widget('a')])).toMatchObject({
      Ready: 'Unknown ExpressionFailed',
      message: 'widgets: Widget a: rules[0].when: no such field: object.status.heat',
    });
    expect(once({ rules: [rule] }, [widget('a'), hot]).Degraded).toBe('True Hot');
    expect(once({ rules: [{ ...rule, message: 'object.nope' }] }, [hot]).Degraded).toBe('True Hot');
    expect(once({ filter: 'object.nope', minCount: 0 }, [hot]).Ready).toBe(
      'Unknown ExpressionFailed',
    );
  });

  test('an expression that does not compile is refused by name', () => {
    expect(() => once({ rules: [rule, { ...rule, when: 'self.x' }] }, [])).toThrow(
      'rules[1].when: unknown variable "self"',
    );
  });

  test("a source's expressions share one budget for an object", () => {
    const shown = [widget('a', 'True', { items: Array.from({ length: 5000 }, () => 0) })];
    const rules = (length) =>
      Array.from({ length }, () => ({ ...rule, when: 'object.status.items.exists(n, n > 0)' }));
    expect(once({ rules: rules(1) }, shown).Ready).toBe('True AsExpected');
    expect(once({ rules: rules(16) }, shown).Ready).toBe('Unknown CostExceeded');
  });

  test('a message is one short line, however long the expression makes it', () => {
    const long = widget('a', 'True', { heat: 10, log: `\u001B[2J\n${'é'.repeat(100_000)}` });
    const { message } = once({ rules: [{ ...rule, message: 'object.status.log' }] }, [long]);
    expect(message).toMatch(/^widgets: Widget a: \[2J é{100,128}\.\.\.$/);
  });

  test('rules that look for failures do not pass an object without status', () => {
    const unseen = { ...widget('a'), status: undefined };
    const failed = { ...rule, when: "hasCondition(object, 'Failed', 'True')" };
    expect(once({ rules: [failed] }, [unseen]).Progressing).toBe('True NoStatus');
    expect(once({ rules: [] }, [unseen]).Ready).toBe('True AsExpected');
  });

  test('a condition that a rule names must describe the latest generation', () => {
    const conditions = [{ type: 'Programmed', status: 'True', observedGeneration: 0 }];
    const rules = [{ ...rule, when: "!hasCondition(object, 'Programmed', 'True')" }];
    expect(once({ rules }, [widget('a', 'True', { conditions })]).Progressing).toBe(
      'True GenerationNotObserved',
    );
  });

  test("a rule's own delay replaces the inertia, but Ready does not wait", () => {
    const at = history([{ ...WIDGETS, rules: [{ ...rule, for: '5m' }] }]);
    expect(at(0, [hot])).toMatchObject({ Ready: 'False Hot', deadlines: [300] });
    expect(at(299, [hot]).Degraded).toBe('False AsExpected');
    expect(at(300, [hot]).Degraded).toBe('True Hot');
  });
});

describe('time', () => {
  test('an old lastTransitionTime is not staleness', () => {
    const conditions = [
      { type: 'Ready', status: 'True', lastTransitionTime: '2001-01-01T00:00:00Z' },
    ];
    expect(once({}, [widget('a', 'True', { conditions })]).Ready).toBe('True AsExpected');
  });

  test('maxAge ends on time, and a missing timestamp is not fresh', () => {
    const at = history([{ ...WIDGETS, maxAge: { timestamp: 'object.status.beat', after: '10m' } }]);
    const shown = [widget('a', 'True', { beat: '2030-01-01T00:00:00Z' })];
    expect(at(1, shown)).toMatchObject({ Ready: 'True AsExpected', deadlines: [600] });
    expect(at(600, shown)).toMatchObject({
      Ready: 'False SourceStale',
      Available: 'Unknown SourceStale',
      deadlines: [720],
    });
    expect(at(601, [widget('a')]).Ready).toBe('Unknown ExpressionFailed');
  });

  test('generation lag is Progressing, and then SourceStale', () => {
    const at = history([WIDGETS]);
    const shown = [widget('a', 'True', { observedGeneration: 0 })];
    expect(at(0, shown)).toMatchObject({
      Ready: 'False GenerationNotObserved',
      Degraded: 'False AsExpected',
      sources: [{ badSince: '2030-01-01T00:00:00.000Z' }],
    });
    expect(at(120, shown).Degraded).toBe('True SourceStale');
  });

  test('a DaemonSet rollout is Degraded only once it stops moving', () => {
    const at = history([{ name: 'agents', apiVersion: 'apps/v1', kind: 'DaemonSet' }]);
    for (const step of [1, 2, 3, 4]) {
      expect(at(step * 100, rolling(step))).toMatchObject({
        Ready: 'False RollingOut',
        Degraded: 'False AsExpected',
      });
    }
    expect(at(520, rolling(4)).Degraded).toBe('True RolloutStalled');
  });
});

describe('a ClusterOperator', () => {
  const clusterOperator = { name: 'all' };
  const broken = { is: 'unreadable', reason: 'CheckFailed', message: 'no' };

  test('reports the old version, and Progressing, until the aggregate is Ready', () => {
    const spec = { clusterOperator, versions: [{ name: 'operator', value: 'A' }] };
    const at = history([WIDGETS], spec);
    expect(at(0, [widget('a', 'False')]).published.versions).toBeUndefined();
    at(1, [widget('a')]);
    spec.versions = [{ name: 'operator', value: 'B' }];
    expect(at(2, [widget('a', 'False')]).published).toMatchObject({
      Progressing: 'True VersionChanged',
      versions: [{ version: 'A' }],
    });
    expect(at(3, broken).published.versions).toMatchObject([{ version: 'A' }]);
    expect(at(4, [widget('a')]).published).toMatchObject({
      Progressing: 'False AsExpected',
      versions: [{ version: 'B' }],
    });
  });

  test('rides out a short Unknown, but not a long one', () => {
    const at = history([WIDGETS], { clusterOperator });
    at(0, [widget('a')]);
    expect(at(10, broken)).toMatchObject({
      Available: 'Unknown CheckFailed',
      published: { Available: 'True AsExpected', deadlines: [130, 130, 130] },
    });
    expect(at(130, broken).published.Available).toBe('Unknown CheckFailed');
  });

  test('gets Upgradeable only on a second opt-in, and loses it again', () => {
    const spec = { clusterOperator: { name: 'all', publishUpgradeable: true } };
    const at = history([WIDGETS], spec);
    expect(at(0, [widget('a')]).published.Upgradeable).toBe('True AsExpected');
    spec.clusterOperator.publishUpgradeable = false;
    expect(at(1, [widget('a')]).published.Upgradeable).toBeUndefined();
  });

  test('goes on refusing an upgrade until there is evidence for one', () => {
    const at = history([WIDGETS], { clusterOperator: { name: 'all', publishUpgradeable: true } });
    const conditions = [{ type: 'Upgradeable', status: 'False', reason: 'TooOld' }];
    at(0, [widget('a', 'True', { conditions })]);
    at(1, broken);
    expect(at(999, broken).published.Upgradeable).toBe('False TooOld');
    expect(at(1000, [widget('a')]).published.Upgradeable).toBe('True AsExpected');
  });

  test('has the disabled reason only while it is Available', () => {
    const at = history([{ ...WIDGETS, name: 'off', disabled: true }, WIDGETS], { clusterOperator });
    const off = { is: 'disabled' };
    expect(at(0, off, [widget('a')]).published.Available).toBe('True OperatorDisabledByAdmin');
    expect(at(1, off, [widget('a', 'False')]).published.Available).toBe('False Said');
  });
});

describe('the size of a status', () => {
  const rules = (edition: number) =>
    Array.from({ length: 16 }, (_, n) => ({
      condition: 'Available',
      reason: `R${edition}_${n}`.padEnd(64, 'x'),
      when: 'true',
      message: 'object.status.log',
      for: '1m',
    }));
  const loud = ['a', 'b'].map((name) => widget(name, 'True', { log: '<'.repeat(230) }));
  const sources = (edition) =>
    Array.from({ length: 31 }, (_, n) => ({ ...WIDGETS, name: `s${n}`, rules: rules(edition) }));

  test('stays under 600 KB as the server encodes it, through any number of edits', () => {
    const list = sources(0);
    const at = history(list, { inertia: { recovery: '8760h' } });
    let last;
    for (const edition of [0, 1, 2, 3]) {
      Object.assign(list, sources(edition));
      last = at(edition, ...list.map(() => loud));
      const { conditions, sources: stored } = last;
      expect(JSON.stringify([conditions, stored]).replaceAll('<', '\\u003c').length).toBeLessThan(
        600_000,
      );
    }
    expect(last.sources[0].problems.filter(({ clearedAt }) => !clearedAt)).toHaveLength(32);
  });

  test('does not keep a rollout from stalling', () => {
    const at = history([
      { name: 'agents', apiVersion: 'apps/v1', kind: 'DaemonSet' },
      ...sources(0),
    ]);
    const shown = [rolling(1), ...sources(0).map(() => loud)];
    at(0, ...shown);
    expect(at(120, ...shown).sources[0].problems).toContainEqual(
      expect.objectContaining({ reason: 'RolloutStalled', state: 'Active' }),
    );
  });
});

test('the order of sources and of objects never matters', () => {
  const status = fc.constantFrom('True', 'False', 'Unknown');
  const conditions = fc.uniqueArray(
    fc.record({
      type: fc.constantFrom('Ready', 'Available', 'Progressing', 'Degraded', 'Upgradeable'),
      status,
      reason: fc.constantFrom('A', 'B'),
    }),
    { selector: ({ type }) => type },
  );
  const part = fc.record({
    impact: fc.constantFrom('Critical', 'Degrading', 'Informational'),
    minAvailable: fc.constantFrom('100%', '50%', 1),
    lists: fc.array(conditions, { maxLength: 5 }),
  });
  const property = fc.property(
    fc.array(part, { minLength: 1, maxLength: 4 }),
    fc.gen(),
    (parts, gen) => {
      const shuffle = (list: any[]): any[] =>
        gen(fc.shuffledSubarray, list, { minLength: list.length });
      const sources = parts.map(({ lists, ...fields }, n) => ({
        spec: { ...WIDGETS, ...fields, name: `s${n}` },
        objects: lists.map((list, m) => widget(`w${n}-${m}`, 'True', { conditions: list })),
      }));
      const outcome = (ordered) => {
        const at = history(ordered.map(({ spec }) => spec));
        return [0, 120].map((second) => {
          const result = at(second, ...ordered.map(({ objects }) => objects));
          return { ...result, sources: new Set(result.sources) };
        });
      };
      const shuffled = shuffle(sources).map((each) => ({
        ...each,
        objects: shuffle(each.objects),
      }));
      expect(outcome(shuffled)).toEqual(outcome(sources));
    },
  );
  fc.assert(property, { seed: 7 });
});

const AT_ONCE = { inertia: { degraded: '0s' } };
const FINE = { Available: 'True AsExpected', Degraded: 'False AsExpected' };
const CLUSTER = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster' };
const FLUX = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };

/** Conditions from `Type=Status/Reason@generation`. */
const saying = (...texts: string[]) => ({
  conditions: texts.map((text) => {
    const [, type, status, reason, generation] = /^(\w+)=(\w+)\/?(\w*)@?(\d*)$/.exec(text)!;
    return { type, status, reason, observedGeneration: Number(generation || 2) };
  }),
});
const judged = (kind: object, status: object, spec = {}, source = {}) =>
  once({ ...kind, ...source }, [{ ...kind, metadata: { name: 'x', generation: 2 }, spec, status }]);

describe('with no rules written', () => {
  const rollout = saying(
    'Available=True',
    'RollingOut=True/RollingOut',
    'WorkerMachinesReady=False',
  );

  test.each([
    [
      'a composite that Crossplane cannot sync',
      WIDGETS,
      saying('Ready=True', 'Synced=False/ReconcileError'),
      'ReconcileError',
    ],
    ['a Cluster in mid-rollout', CLUSTER, rollout, 'RollingOut'],
    [
      'the same read as v1beta1',
      { ...CLUSTER, apiVersion: 'cluster.x-k8s.io/v1beta1' },
      { ...saying('Ready=True'), v1beta2: rollout },
      'RollingOut',
    ],
    [
      'a Certificate whose renewals fail',
      { apiVersion: 'cert-manager.io/v1', kind: 'Certificate' },
      { ...saying('Ready=True', 'Issuing=False/Failed'), failedIssuanceAttempts: 3 },
      'IssuanceFailing',
    ],
    [
      'a route that is a generation behind',
      { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'HTTPRoute' },
      { parents: [saying('Accepted=True@1')] },
      'SourceStale',
    ],
  ])('%s is not Ready', (_, kind, status, reason) => {
    expect(judged(kind, status)).toMatchObject({
      Ready: `False ${reason}`,
      Available: FINE.Available,
    });
  });

  test.each([
    [
      'a dependant in Flux',
      FLUX,
      { observedGeneration: 1, ...saying('Ready=False/DependencyNotReady') },
      {},
    ],
    [
      'a routine run of Flux',
      FLUX,
      saying('Ready=Unknown/Progressing', 'Reconciling=True/Progressing'),
      {},
    ],
    [
      'a claim with no consumer',
      { apiVersion: 'v1', kind: 'PersistentVolumeClaim' },
      { phase: 'Pending' },
      { storageClassName: 'local' },
    ],
    [
      'a gated Pod',
      { apiVersion: 'v1', kind: 'Pod' },
      { phase: 'Pending', ...saying('PodScheduled=False/SchedulingGated') },
      {},
    ],
    [
      'a canary that awaits approval',
      { apiVersion: 'flagger.app/v1beta1', kind: 'Canary' },
      { phase: 'WaitingPromotion' },
      {},
    ],
  ])('%s waits, and does not degrade', (_, kind, status, spec) => {
    expect(judged(kind, status, spec)).toMatchObject({
      ...FINE,
      Ready: expect.stringMatching(/^False/),
    });
  });
});

describe('a suspended object', () => {
  const rules = [
    { condition: 'Available', when: "!hasCondition(object, 'Ready', 'True')", reason: 'No' },
  ];
  const paused = { observedGeneration: 1, ...saying('Available=True@1', 'Paused=True') };

  test.each([
    [
      'a Kustomization',
      FLUX,
      { observedGeneration: 2, ...saying('Ready=True@1') },
      { suspend: true },
      {},
    ],
    ["one under its source's rules", FLUX, saying('Ready=True@1'), { suspend: true }, { rules }],
    ['a Cluster', CLUSTER, paused, { paused: true }, {}],
  ])('such as %s is shown as such, and is not stale', (_, kind, status, spec, source) => {
    expect(judged(kind, status, spec, source)).toMatchObject({
      ...FINE,
      Ready: 'True SourceSuspended',
      Progressing: 'False SourceSuspended',
      message: expect.stringMatching(/^Suspended: \w+ x$/),
      sources: [{ suspended: 1 }],
    });
  });

  test('keeps a failure that was known', () => {
    expect(judged(FLUX, saying('Ready=False/BuildFailed@1'), { suspend: true }).Available).toBe(
      'False BuildFailed',
    );
  });
});

test.each([
  ['apps/v1', 'Deploymnet', 'did you mean Deployment?'],
  [FLUX.apiVersion, 'Kustomisation', 'did you mean Kustomization?'],
  [FLUX.apiVersion, 'kustomizations', 'did you mean Kustomization?'],
  ['app/v1', 'Deployment', 'did you mean the API group apps?'],
  ['app/v1', 'Widget', 'no CRD can add it'],
  [FLUX.apiVersion, 'Kustomization', 'All is well'],
  ['gateway.networking.k8s.io/v1', 'TCPRoute', 'All is well'],
])('with minCount 0, an absent %s %s says "%s"', (apiVersion, kind, message) => {
  const absent = { is: 'not-installed', reason: 'NotInstalled', message: 'absent' };
  expect(once({ apiVersion, kind, minCount: 0 }, absent).message).toContain(message);
});

describe('a Job that has gone', () => {
  const JOBS = { name: 'jobs', apiVersion: 'batch/v1', kind: 'Job' };
  const job = (name: string, condition: string, metadata = {}) => ({
    ...JOBS,
    metadata: { name, namespace: 'shop', ...metadata },
    status: saying(condition),
  });
  const MISSING = 'False SourceMissing';

  test.each([{ names: ['a'] }, { selector: { matchLabels: { app: 'shop' } } }])(
    'from %j is not missed if it had completed',
    (choice) => {
      const at = history([{ ...JOBS, ...choice }], AT_ONCE);
      expect(at(0, []).Available).toBe(MISSING);
      at(1, [job('a', 'Complete=True', { deletionTimestamp: 'now' })]);
      at(2, { is: 'unreadable', reason: 'Disconnected', message: 'cut' });
      at(3, []);
      expect(at(4, []).Ready).toBe('True AsExpected');
      at(5, [job('a', 'Failed=True')]);
      expect(at(6, []).Available).toBe(MISSING);
    },
  );

  test('does not stand in for a later one that failed, nor for another name', () => {
    const any = history([JOBS], AT_ONCE);
    any(0, [job('a', 'Complete=True')]);
    any(1, [job('b', 'Failed=True')]);
    expect(any(2, []).Available).toBe(MISSING);
    const both = history([{ ...JOBS, names: ['a', 'b'] }], AT_ONCE);
    both(0, [job('a', 'Complete=True')]);
    expect(both(1, []).message).toContain('found no Job.batch named b');
  });

  test('is forgotten when the source chooses otherwise', () => {
    const source: any = { ...JOBS };
    const at = history([source], AT_ONCE);
    at(0, [job('a', 'Complete=True')]);
    source.namespaces = ['other'];
    expect(at(1, []).Available).toBe(MISSING);
  });
});

describe("a release's Job that has gone", () => {
  const RELEASE = { name: 'all', release: { kind: 'Helm', name: 'shop', namespace: 'shop' } };
  const object = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'a', namespace: 'shop' },
  };
  const listing = (member) => ({ is: 'listed', objects: [{ object, ...member }] });
  const gone = (mayBeCleanedUp) =>
    listing({ verdict: { faults: missing('gone') }, mayBeCleanedUp });
  const here = (condition) =>
    listing({
      resource,
      verdict: builtInVerdict({ ...object, status: saying(condition) } as any, true),
    });

  test.each([
    [undefined, false, 'False SourceMissing'],
    [undefined, true, 'True AsExpected'],
    ['Complete=True', false, 'True AsExpected'],
    ['Failed=True', true, 'False SourceMissing'],
  ])('last seen %s, with a time to live of %s, gives %s', (condition, hasLifetime, Ready) => {
    const at = history([RELEASE], AT_ONCE);
    if (condition) at(0, here(condition));
    at(1, gone(hasLifetime));
    expect(at(2, gone(hasLifetime)).Ready).toBe(Ready);
  });
});

test('a kind that no rule knows is still a mistake if its group has one that is nearly the same', () => {
  const absent = { is: 'not-installed', message: 'absent', servedKinds: ['Widget'] };
  expect(once({ kind: 'Widgte', minCount: 0 }, absent).message).toContain('did you mean Widget?');
});
