import { expect, test } from 'vitest';
import { controller } from '../../src/index.ts';
import { sandbox, Widget } from '../support/widgets.ts';

test("a tenant is served while other tenants' writes hang, and those still land", async () => {
  const [box, ...stuck] = await Promise.all([sandbox(), sandbox(), sandbox()]);
  const reconcile = (widget) => void (widget.status.seen = 'yes');
  const isStuck = ({ method, path }) => method === 'PATCH' && !path.includes(box.namespace);
  const hold = box.proxy.holdRequest(isStuck);
  const namespaces = [box, ...stuck].map(({ namespace }) => namespace);
  for (const each of stuck) await each.create(Widget, 'w');
  await box.start(controller(Widget, { reconcile }), { namespaces, concurrency: 2 });
  await expect.poll(() => hold.hits).toHaveLength(2);

  await box.create(Widget, 'w');
  await box.expectSeen('w').toBe('yes');
  expect(hold.hits.map(({ open }) => open)).toEqual([true, true]);
  hold.clear();
  for (const each of stuck) await each.expectSeen('w').toBe('yes');
});
