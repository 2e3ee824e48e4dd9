import { waitFor } from '@deckhands/testkit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freeze } from '../../src/api/json.ts';
import { ConfigMap, NetworkPolicy } from '../../src/api/kinds/index.ts';
import { connect, kindOf, TransportError } from '../../src/client/index.ts';
import { setCondition } from '../../src/conditions/list.ts';
import * as patch from '../../src/patch/index.ts';
import { clientFor, cluster, configMap, install, proxied } from '../client/support.ts';
import * as support from './support.ts';

const { addFinalizer, edit, EditConflict, Patcher, removeFinalizer, setLabel } = patch;
const { create, crdFor, Gadget, namespace, patchesSeenBy, setStatus, Widget } = support;

// Stands for every other writer.
const other = await connect({ kubeconfig: cluster.kubeconfig });
afterAll(() => other.close());
beforeAll(async () => {
  await install(other, crdFor(Widget, support.WITH_STATUS));
  await install(other, crdFor(Gadget));
  // The server delays creates for a new CRD, so wait for both at once.
  await Promise.all([Widget, Gadget].map((kind) => create(other, {}, kind)));
});

const OURS = 'example.com/ours';
const THEIRS = 'example.com/theirs';
const read = (object): Promise<any> => other.get(kindOf(object), object.metadata);
const label = (object, labels) => other.patch(object, { merge: { metadata: { labels } } });

function mark(draft, type, status, reason, dialect?) {
  draft.status ??= {};
  const update = { type, status, reason };
  draft.status.conditions = setCondition(draft.status.conditions, update, { dialect });
}
const reasons = ({ status }) => status.conditions.map(({ type, reason }) => `${type}=${reason}`);

async function terminating(finalizers) {
  const object = await create(other, { metadata: { finalizers } });
  await other.delete(object);
  return read(object);
}

describe('edit', () => {
  test('sends only what changed, guarded, and leaves a frozen original alone', async () => {
    const { proxy, client } = await proxied();
    const object = freeze(await create(other, { spec: { keep: 1, drop: 2, deep: { a: 1 } } }));
    const result = await edit(client, object, (draft) => {
      delete draft.spec.drop;
      draft.spec.deep.b = 2;
    });
    expect(patchesSeenBy(proxy)).toEqual([
      {
        to: 'object',
        code: 200,
        guard: object.metadata.resourceVersion,
        patch: { spec: { drop: null, deep: { b: 2 } } },
      },
    ]);
    expect(result).toEqual({ outcome: 'patched', object: await read(object) });
  });

  test('makes no request when nothing changes', async () => {
    const { proxy, client } = await proxied();
    const object = await create(other, { spec: { size: 1 } });
    const result = await edit(client, object, (draft) => {
      draft.spec = { size: 1, unset: undefined };
      draft.metadata.finalizers = [];
      draft.metadata.labels = {};
      removeFinalizer(draft, OURS);
      patch.setAnnotation(draft, 'absent', undefined);
    });
    expect(result).toEqual({ outcome: 'unchanged', object });
    expect(proxy.requests).toEqual([]);
  });

  test('loses no item when several writers add to one list', async () => {
    const object = await create(other, { spec: { items: [] } });
    const items = [1, 2, 3, 4, 5];
    await Promise.all(items.map((n) => edit(other, object, ({ spec }) => spec.items.push(n))));
    expect(new Set((await read(object)).spec.items)).toEqual(new Set(items));
  });

  test('finishes its metadata, and counts once, after a conflict between its two requests', async () => {
    const { proxy, client } = await proxied();
    const object = await create(other, { status: { runs: 0 } });
    const hold = proxy.holdRequest({ method: 'PATCH', path: /object-\d+$/ }, { times: 1 });
    const editing = edit(client, object, (draft) => {
      if (draft.status.runs++ === 0) addFinalizer(draft, OURS);
    });
    await expect.poll(() => hold.hits).toHaveLength(1);
    await setStatus(other, object, { theirs: true });
    hold.clear();
    const { object: saved } = await editing;
    expect(saved.status).toEqual({ runs: 1, theirs: true });
    expect(saved.metadata.finalizers).toEqual([OURS]);
  });

  test('gives up on an object that keeps changing', async () => {
    const { proxy, client } = await proxied();
    proxy.answer({ method: 'PATCH' }, { status: 409, body: '{"reason":"Conflict"}' });
    const editing = edit(client, await create(other), (draft) => setLabel(draft, 'a', 'b'));
    await expect(editing).rejects.toThrow(EditConflict);
    expect(patchesSeenBy(proxy)).toHaveLength(10);
  });

  test('writes status with the rest where it is not a subresource', async () => {
    const { proxy, client } = await proxied();
    const fields = { spec: { a: 1 }, status: { b: 2 } };
    const gadget = await create(other, {}, Gadget);
    await edit(client, gadget, (draft) => Object.assign(draft, fields));
    expect(patchesSeenBy(proxy)).toMatchObject([{ to: 'object', patch: fields }]);
    expect(await read(gadget)).toMatchObject(fields);
  });

  test('treats __proto__ as an ordinary key', async () => {
    const object = await other.create(configMap(namespace));
    const data = JSON.parse('{"__proto__":"kept"}');
    await edit(other, object, (draft) => (draft.data = data));
    const stored = await other.get(ConfigMap, object.metadata);
    expect(Object.entries(stored.data)).toEqual([['__proto__', 'kept']]);
  });

  test('refuses an async function, and an object that was never read', async () => {
    const object = await create(other);
    await expect(edit(other, object, async () => {})).rejects.toThrow('async');
    delete object.metadata.resourceVersion;
    const unguarded = edit(other, object, (draft) => setLabel(draft, 'a', 'b'));
    await expect(unguarded).rejects.toThrow('no resourceVersion');
  });
});

describe.each([
  ['metadata', (draft) => addFinalizer(draft, OURS)],
  ['spec', (draft) => (draft.spec = { size: 2 })],
  ['status', (draft) => (draft.status = { phase: 'Done' })],
  ['conditions', (draft) => mark(draft, 'Ready', true, 'AsExpected')],
])('a change to %s', (_, change) => {
  const save = (object) => {
    const patcher = new Patcher(other, object, { conditions: ['Ready'] });
    change(object);
    return patcher.save(object);
  };

  test('comes to "gone" once the object is deleted', async () => {
    const object = await create(other);
    await other.delete(object);
    expect(await edit(other, object, change)).toEqual({ outcome: 'gone' });
    expect(await save(object)).toEqual({ outcome: 'gone' });
  });

  test('never lands on a new object of the same name', async () => {
    const object = await create(other);
    await other.delete(object);
    const successor = await create(other, { metadata: { name: object.metadata.name } });
    expect(await edit(other, object, change)).toEqual({ outcome: 'gone' });
    expect(await save(object)).toEqual({ outcome: 'gone' });
    expect(await read(object)).toEqual(successor);
  });
});

describe('Patcher', () => {
  test('saves conditions and status at once, and then metadata', async () => {
    const { proxy, client } = await proxied();
    const draft = await create(other);
    const patcher = new Patcher(client, draft);
    addFinalizer(draft, OURS);
    mark(draft, 'Ready', true, 'AsExpected');
    draft.status.phase = 'Done';
    await patcher.save(draft);
    expect(await patcher.save(draft)).toMatchObject({ outcome: 'unchanged' });
    expect(patchesSeenBy(proxy)).toMatchObject([
      { to: 'status', code: 200, guard: expect.any(String), patch: { status: draft.status } },
      { to: 'object', code: 200, guard: expect.any(String), patch: { metadata: {} } },
    ]);
  });

  test('keeps the finalizer when status cannot be saved', async () => {
    const { proxy, client } = await proxied();
    const draft = await terminating([OURS]);
    const patcher = new Patcher(client, draft);
    mark(draft, 'Ready', false, 'Deleted');
    removeFinalizer(draft, OURS);
    proxy.answer({ method: 'PATCH', path: '/status' }, { status: 500 });
    await expect(patcher.save(draft)).rejects.toMatchObject({ code: 500 });
    expect(patchesSeenBy(proxy)).toMatchObject([{ to: 'status' }]);
    expect((await read(draft)).metadata.finalizers).toEqual([OURS]);
  });

  test('sends only what is left after a failure between its two requests', async () => {
    const { proxy, client } = await proxied();
    const draft = await create(other);
    const patcher = new Patcher(client, draft);
    mark(draft, 'Ready', true, 'AsExpected');
    addFinalizer(draft, OURS);
    proxy.answer({ method: 'PATCH', path: /object-\d+$/ }, { status: 500 }, { times: 1 });
    await expect(patcher.save(draft)).rejects.toMatchObject({ code: 500 });
    await patcher.save(draft);
    const sent = patchesSeenBy(proxy).map(({ to, code }) => `${to} ${code}`);
    expect(sent).toEqual(['status 200', 'object 500', 'object 200']);
  });

  test('can save again after a reply is lost', async () => {
    const { proxy, client } = await proxied();
    const draft = await create(other);
    const patcher = new Patcher(client, draft);
    mark(draft, 'Ready', true, 'AsExpected');
    proxy.loseReply({ method: 'PATCH' }, { times: 1 });
    await expect(patcher.save(draft)).rejects.toThrow(TransportError);
    const { object } = await patcher.save(draft);
    expect(object.status).toEqual(draft.status);
  });

  test.each(['standard', 'severity'])(
    "wins on its own conditions and keeps others' in the %s dialect",
    async (dialect) => {
      const draft = await create(other);
      const patcher = new Patcher(other, draft, { conditions: ['Ours'] });
      await edit(other, draft, (theirs) => {
        mark(theirs, 'Theirs', true, 'Fine', dialect);
        mark(theirs, 'Ours', true, 'Meddled', dialect);
        theirs.status.conditions[0].extra = 'kept';
      });
      mark(draft, 'Ours', false, 'Broken', dialect);
      const { object } = await patcher.save(draft);
      expect(reasons(object)).toEqual(['Theirs=Fine', 'Ours=Broken']);
      expect(object.status.conditions[0].extra).toBe('kept');
    },
  );

  test('merges conditions at another path', async () => {
    const conditionsPath = ['status', 'v1beta2', 'conditions'];
    const draft = await create(other);
    const patcher = new Patcher(other, draft, { conditionsPath });
    const [theirs, ours] = ['Theirs', 'Ours'].map((type) => ({ type, status: 'True' }));
    await setStatus(other, draft, { v1beta2: { conditions: [theirs] } });
    const { object } = await patcher.save({
      ...draft,
      status: { v1beta2: { conditions: [ours] } },
    });
    expect(object.status.v1beta2.conditions).toEqual([theirs, ours]);
  });

  test('writes nothing when an unowned condition or a list is contested', async () => {
    const draft = await create(other, { spec: { items: [] } });
    const patcher = new Patcher(other, draft);
    const { object: theirs } = await edit(other, draft, (latest) => {
      mark(latest, 'Shared', true, 'Theirs');
      latest.spec.items.push('theirs');
    });
    mark(draft, 'Shared', false, 'Ours');
    draft.spec.items.push('ours');
    await expect(patcher.save(draft)).rejects.toThrow(/spec\.items, the condition Shared/);
    expect(await read(draft)).toEqual(theirs);
  });

  test("keeps others' finalizers and labels, over several saves", async () => {
    const draft = await create(other);
    const patcher = new Patcher(other, draft);
    await edit(other, draft, (theirs) => addFinalizer(theirs, THEIRS));
    await label(draft, { theirs: 'a' });
    addFinalizer(draft, OURS);
    setLabel(draft, 'ours', 'b');
    expect((await patcher.save(draft)).object.metadata.finalizers).toEqual([THEIRS, OURS]);
    removeFinalizer(draft, OURS);
    delete draft.metadata.labels;
    const { metadata } = (await patcher.save(draft)).object;
    expect([metadata.finalizers, metadata.labels]).toEqual([[THEIRS], { theirs: 'a' }]);
  });

  describe('when the server adds defaults and drops empty fields', () => {
    const allow = (...ports) => [{ ports: ports.map((port) => ({ port })) }];

    async function afterOneSave() {
      const { proxy, client } = await proxied();
      const draft = await create(other, { spec: { podSelector: {} } }, NetworkPolicy);
      const patcher = new Patcher(client, draft);
      Object.assign(draft.spec, { ingress: allow(80), egress: [] });
      const { object } = await patcher.save(draft);
      expect(object.spec.ingress[0].ports).toEqual([{ port: 80, protocol: 'TCP' }]);
      return { proxy, draft, patcher };
    }

    test('it changes those values again, and does not send them until then', async () => {
      const { proxy, draft, patcher } = await afterOneSave();
      await label(draft, { changed: 'meanwhile' });
      setLabel(draft, 'ours', 'a');
      await patcher.save(draft);
      expect(patchesSeenBy(proxy).at(-1).patch).toEqual({ metadata: { labels: { ours: 'a' } } });

      Object.assign(draft.spec, { ingress: allow(80, 443), egress: allow(53) });
      await patcher.save(draft);
      expect(await read(draft)).toMatchObject({ spec: draft.spec });
    });

    test("it still sees another writer's change to them, also after other saves", async () => {
      const { draft, patcher } = await afterOneSave();
      await other.patch(draft, { merge: { spec: { ingress: allow(80, 22) } } });
      setLabel(draft, 'ours', 'a');
      await patcher.save(draft);
      draft.spec.ingress = allow(443);
      await expect(patcher.save(draft)).rejects.toThrow('Another writer changed spec.ingress');
    });
  });

  // https://github.com/kubernetes-sigs/cluster-api/issues/3260
  test('saves progress and then the final value, without conflicting with itself', async () => {
    const draft = await create(other);
    const patcher = new Patcher(other, draft);
    mark(draft, 'Provisioned', false, 'Creating');
    await patcher.save(draft);
    await label(draft, { changed: 'meanwhile' });
    mark(draft, 'Provisioned', true, 'Created');
    await patcher.save(draft);
    expect(reasons(await read(draft))).toEqual(['Provisioned=Created']);
  });

  // https://github.com/kubernetes-sigs/cluster-api/issues/10786
  test('changes status and drops the last finalizer without an error, and stays gone', async () => {
    const { proxy, client } = await proxied();
    const draft = await terminating([OURS]);
    const patcher = new Patcher(client, draft);
    mark(draft, 'Ready', false, 'Deleted');
    removeFinalizer(draft, OURS);
    expect(await patcher.save(draft)).toEqual({ outcome: 'gone' });
    expect(await patcher.save(draft)).toEqual({ outcome: 'gone' });
    expect(patchesSeenBy(proxy).map(({ code }) => code)).toEqual([200, 200]);
    expect(await read(draft)).toBeUndefined();
  });

  // https://github.com/outscale/cluster-api-provider-outscale/pull/479
  test('brings a condition back to True when a retry succeeds', async () => {
    const stale = await create(other);
    for (const [status, reason] of [
      [false, 'CreationFailed'],
      [true, 'Created'],
    ]) {
      const draft = structuredClone(stale);
      const patcher = new Patcher(other, draft, { conditions: ['LoadBalancerReady'] });
      mark(draft, 'LoadBalancerReady', status, reason, 'severity');
      await patcher.save(draft);
    }
    const [condition] = (await read(stale)).status.conditions;
    expect(condition).toMatchObject({ status: 'True', reason: 'Created' });
    expect(condition).not.toHaveProperty('severity');
  });

  test("is not gone while another's finalizer remains", async () => {
    const result = await edit(other, await terminating([OURS, THEIRS]), (draft) =>
      removeFinalizer(draft, OURS),
    );
    expect(result).toMatchObject({ object: { metadata: { finalizers: [THEIRS] } } });
  });
});

test('status is neither dropped nor "gone" as a CRD gains and loses the subresource', async () => {
  const client = await clientFor();
  const gadget = await create(client, {}, Gadget);
  const write = (n) => edit(client, gadget, (draft) => (draft.status = { n }));
  const serve = async (version, subresources) => {
    await other.apply(crdFor(Gadget, version));
    await expect
      .poll(() => other.resource(Gadget, { refresh: true }))
      .toMatchObject({ subresources });
  };

  await serve(support.WITH_STATUS, ['status']);
  await waitFor('the subresource', () => setStatus(other, gadget, { n: 0 }));
  expect((await write(1)).object.status).toEqual({ n: 1 });

  await serve({}, []);
  await expect.poll(() => setStatus(other, gadget, {}).catch(String)).toMatch('no status');
  await expect(write(2)).rejects.toThrow('Gadget.patch.example.com has no status subresource');
  expect((await write(3)).object.status).toEqual({ n: 3 });
});
