import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ASPECTS, happyStatus, type AspectProblem } from './aggregate-problem.ts';
import { aggregate, type AggregateOptions, type HealthHandler } from './aggregate.ts';

const START = Date.parse('2030-01-01T00:00:00.250Z');
const problem = (type, reason = 'Broken', more = {}): AspectProblem => ({
  type,
  reason,
  message: `it is ${reason}`,
  ...more,
});
const reporting = (name: string, ...problems: AspectProblem[]): HealthHandler => ({
  name,
  check: () => ({ problems }),
});
const throwing = (name: string, error: unknown): HealthHandler => ({
  name,
  check: () => {
    throw error;
  },
});

/** Aggregates at a second, each time from nothing but the last result as JSON. */
function history(options: Partial<AggregateOptions> = {}) {
  let previous;
  return (second: number, ...handlers: HealthHandler[]) => {
    const now = new Date(START + second * 1000);
    const result = aggregate(handlers, { ...options, now, previous });
    const stored = JSON.parse(JSON.stringify({ ...result, findings: [...result.findings] }));
    previous = { ...stored, findings: new Map(stored.findings) };
    return {
      ...result,
      ...Object.fromEntries(result.conditions.map((c) => [c.type, `${c.status} ${c.reason}`])),
      message: (type) => result.conditions.find((condition) => condition.type === type)!.message,
      recheck: result.recheckAt && (result.recheckAt - START) / 1000,
    } as any;
  };
}
const once = (...handlers) => history({ inertia: { degradedMs: 0 } })(0, ...handlers);

describe('combining', () => {
  test('silent handlers give the happy defaults', () => {
    expect(once(reporting('a'))).toMatchObject({
      Ready: 'True AsExpected',
      Available: 'True AsExpected',
      Progressing: 'False AsExpected',
      Degraded: 'False AsExpected',
      Upgradeable: 'True AsExpected',
      recheckAt: undefined,
    });
  });

  test('no handlers is no evidence', () => {
    expect(once()).toMatchObject({ Ready: 'Unknown NoData', Available: 'Unknown NoData' });
  });

  test('a happy reason shows only while its condition is well', () => {
    const at = history({ happy: { Available: { reason: 'Off', message: 'It is off' } } });
    expect(at(0, reporting('a')).Available).toBe('True Off');
    expect(at(1, reporting('a', problem('Available'))).Available).toBe('False Broken');
  });

  test('different reasons become one, and the message names every handler', () => {
    const result = once(
      reporting('b', problem('Degraded', 'Slow')),
      reporting('a', problem('Degraded', 'Full')),
    );
    expect(result.Degraded).toBe('True MultipleProblems');
    expect(result.message('Degraded')).toBe('a: it is Full; b: it is Slow');
  });

  test('a handler that throws is Unknown, and hides no known failure', () => {
    const forbidden = Object.assign(new Error('no right'), { reason: 'Forbidden' });
    const result = once(throwing('a', forbidden), reporting('b', problem('Degraded')));
    expect(result).toMatchObject({
      Available: 'Unknown Forbidden',
      Degraded: 'True Broken',
      Ready: 'False Broken',
    });
    expect(result.message('Degraded')).toBe('b: it is Broken; a: no right');
    expect(once(throwing('a', 'oops')).Ready).toBe('Unknown CheckFailed');
  });

  test('a cache that is not synced gives no result at all', () => {
    const notSynced = Object.assign(new Error('not yet'), { reason: 'NotSynced' });
    expect(() => once(throwing('a', notSynced))).toThrow('not yet');
  });

  test('a handler changes only what it affects', () => {
    const result = once({ ...throwing('a', 'oops'), affects: ['Upgradeable'] });
    expect(result).toMatchObject({ Ready: 'True AsExpected', Upgradeable: 'Unknown CheckFailed' });
    expect(result.findings.get('a')[0]).toMatchObject({ type: 'Available', state: 'Ignored' });
  });

  test('two handlers cannot share a name, since they would share clocks', () => {
    expect(() => once(reporting('a'), reporting('a'))).toThrow('Two handlers are named "a"');
  });

  test('messages and related objects are bounded, and say how much is left out', () => {
    const numbers = Array.from({ length: 5000 }, (_, n) => n);
    const result = once({
      name: 'a',
      check: () => ({
        problems: numbers.map((n) => problem('Degraded', `Reason${n}`)),
        relatedObjects: numbers.map((n) => ({ group: '', resource: 'pods', name: `p${n % 200}` })),
      }),
    });
    const [{ message }, ...others] = result.findings.get('a');
    expect(others).toEqual([]);
    expect(message.length).toBeLessThanOrEqual(512);
    expect(message).toMatch(new RegExp(`; and ${5001 - message.split('; ').length} more$`));
    expect(new Set(result.relatedObjects.map(({ name }) => name)).size).toBe(100);
  });
});

describe('inertia', () => {
  const well = reporting('a');
  const degraded = (reason?, more?) => reporting('a', problem('Degraded', reason, more));

  test('Degraded waits two minutes to the millisecond, and Ready does not wait', () => {
    const at = history();
    const first = at(0, degraded());
    expect(first).toMatchObject({ Degraded: 'False AsExpected', Ready: 'False Broken' });
    expect(first.message('Degraded')).toBe('Pending: a: it is Broken');
    expect(at(119.999, degraded())).toMatchObject({ Degraded: 'False AsExpected', recheck: 120 });
    expect(at(120, degraded())).toMatchObject({ Degraded: 'True Broken', recheck: undefined });
    expect(at(121, well)).toMatchObject({ Degraded: 'False AsExpected', Ready: 'True AsExpected' });
    expect(at(122, degraded()).recheck).toBe(242);
  });

  test('a new reason does not restart the clock', () => {
    const at = history();
    at(0, degraded('Crashing'));
    expect(at(120, degraded('Starting')).Degraded).toBe('True Starting');
  });

  test('a problem with its own inertia has its own clock', () => {
    const at = history();
    at(0, degraded());
    const both = reporting('a', problem('Degraded'), problem('Degraded', 'X', { inertiaMs: 5000 }));
    expect(at(100, both).recheck).toBe(105);
    expect(at(105, both)).toMatchObject({ Degraded: 'True X', recheck: 120 });
  });

  test('inertia prolongs Available but never invents it', () => {
    const at = history({ inertia: { availableMs: 10_000 } });
    const down = reporting('a', problem('Available'));
    expect(at(0, down).Available).toBe('False Broken');
    at(1, well);
    expect(at(2, down)).toMatchObject({ Available: 'True AsExpected', Ready: 'False Broken' });
    expect(at(12, down).Available).toBe('False Broken');
  });

  test('a failed check keeps the clock', () => {
    const at = history();
    at(0, degraded());
    expect(at(60, throwing('a', 'oops')).Degraded).toBe('Unknown CheckFailed');
    expect(at(120, degraded()).Degraded).toBe('True Broken');
  });

  test('recovery holds a condition, and Ready with it', () => {
    const at = history({ inertia: { degradedMs: 0, recoveryMs: 30_000 } });
    at(0, degraded());
    expect(at(10, well).message('Degraded')).toBe('a (recovering): it is Broken');
    expect(at(39, well)).toMatchObject({ Ready: 'False Broken', recheck: 40 });
    expect(at(40, well)).toMatchObject({ Degraded: 'False AsExpected', Ready: 'True AsExpected' });
  });

  test('with recovery, a problem that flaps matures', () => {
    const at = history({ inertia: { recoveryMs: 30_000 } });
    for (let second = 0; second < 120; second += 20) {
      expect(at(second, degraded()).Degraded).toBe('False AsExpected');
      expect(at(second + 10, well).Ready).toBe('True AsExpected');
    }
    expect(at(120, degraded()).Degraded).toBe('True Broken');
  });

  test("progress restarts a clock, but another's progress does not excuse a stall", () => {
    const at = history();
    const rollouts = (...steps) =>
      reporting(
        'a',
        ...steps.map((message) =>
          problem('Degraded', 'Stall', { message, restartsOnChange: true }),
        ),
      );
    at(0, rollouts('x at 1'));
    expect(at(100, rollouts('x at 2')).recheck).toBe(220);
    expect(at(220, rollouts('x at 2')).Degraded).toBe('True Stall');
    expect(at(230, rollouts('x at 2', 'y at 1')).Degraded).toBe('True Stall');
    expect(at(240, rollouts('x at 3', 'y at 2')).Degraded).toBe('False AsExpected');
  });
});

describe('for any handlers', () => {
  const word = fc.constantFrom('A', 'B', 'C');
  const problems = fc.record({
    type: fc.constantFrom(...ASPECTS),
    unknown: fc.boolean(),
    reason: word,
    message: fc.oneof(word, fc.string({ minLength: 200, maxLength: 600 })),
    inertiaMs: fc.constantFrom(undefined, 0, 90_000),
    restartsOnChange: fc.boolean(),
  });
  const reports = fc.record({
    name: word,
    throws: fc.nat(5).map((n) => n === 0),
    problems: fc.array(problems, { maxLength: 6 }),
    relatedObjects: fc.array(fc.record({ group: word, resource: word, name: word })),
  });
  const rounds = fc.uniqueArray(reports, { selector: ({ name }) => name, minLength: 1 });
  const handlerOf = (report) =>
    report.throws ? throwing(report.name, 'oops') : { name: report.name, check: () => report };

  test('the order of handlers, problems and related objects never matters', () => {
    const property = fc.property(fc.array(rounds, { minLength: 1 }), fc.gen(), (steps, gen) => {
      const shuffle = (list) => gen(fc.shuffledSubarray, list, { minLength: list.length });
      const [one, other] = [0, 1].map(() => history({ inertia: { recoveryMs: 70_000 } }));
      steps.forEach((step, minute) => {
        const shuffled = shuffle(step).map((report: any) => ({
          ...report,
          problems: shuffle(report.problems),
          relatedObjects: shuffle(report.relatedObjects),
        }));
        expect({ ...other!(minute * 60, ...shuffled.map(handlerOf)), message: 0 }).toEqual({
          ...one!(minute * 60, ...step.map(handlerOf)),
          message: 0,
        });
      });
    });
    fc.assert(property, { seed: 213 });
  });

  test('once inertia has passed, the worst report wins', () => {
    const property = fc.property(rounds, (step) => {
      const at = history();
      at(0, ...step.map(handlerOf));
      for (const { type, status } of at(600, ...step.map(handlerOf)).conditions) {
        const said = step
          .flatMap((report) => (report.throws ? [{ type, unknown: true }] : report.problems))
          .filter((each) => (type === 'Ready' ? each.type !== 'Upgradeable' : each.type === type));
        const good = type === 'Ready' ? 'True' : happyStatus(type);
        const bad = good === 'True' ? 'False' : 'True';
        const unlessBad = said.length > 0 ? 'Unknown' : good;
        expect(status).toBe(said.some(({ unknown }) => !unknown) ? bad : unlessBad);
      }
    });
    fc.assert(property, { seed: 213 });
  });
});
