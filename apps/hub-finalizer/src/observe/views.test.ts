import { expect, test } from 'vitest';
import { aGuard, anObject } from '../../test/samples.ts';
import { Guards, guardsUsing } from './views.ts';

test('a guard whose stored spec is damaged is hidden from the others', () => {
  const { spec } = aGuard();
  const stored = [undefined, null, {}, { ...spec, dependents: 'all' }, spec];
  const lookup = (): any => stored.map((each) => Guards.project(anObject('g', {}, { spec: each })));
  expect(guardsUsing({ lookup }, 'deckhands.dev/guard-g')).toMatchObject([{ spec }]);
});
