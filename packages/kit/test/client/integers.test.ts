import { expect, test } from 'vitest';
import { InexactInteger } from '../../src/client/index.ts';
import { controller } from '../../src/index.ts';
import { edit } from '../../src/patch/index.ts';
import { sandbox, Widget } from '../support/widgets.ts';
import { clientFor, cluster, crdWith, install, uniqueName } from './support.ts';

const namespace = await cluster.createNamespace();
const HUGE = '9007199254740993';
const anything = { 'x-kubernetes-preserve-unknown-fields': true };
const fresh = (spec) => ({
  apiVersion: 'fields.example.com/v1',
  kind: 'Ledger',
  metadata: { namespace, name: uniqueName() },
  spec,
});
const pathOf = ({ metadata }) =>
  `/apis/fields.example.com/v1/namespaces/${metadata.namespace}/ledgers/${metadata.name}`;
const storedSpec = async (object) =>
  /.*"spec":(.*)\}/.exec(await cluster.kubectl(['get', '--raw', pathOf(object)]))[1];

/** An object that somebody else has stored with huge integers, as we read it. */
async function setUp() {
  const client = await clientFor();
  await install(client, crdWith('Ledger', { id: anything, disks: anything, note: anything }));
  const wanted = fresh({ disks: [{ id: 'HUGE' }], id: 'HUGE' });
  const input = JSON.stringify(wanted).replaceAll('"HUGE"', HUGE);
  const created = await cluster.kubectl(['create', '--validate=false', '-o=json', '-f-'], {
    input,
  });
  return { client, object: JSON.parse(created) };
}

test('a write that would round an integer is refused by name, and is not sent', async () => {
  const { client, object } = await setUp();
  const { spec } = object;
  const sending = {
    fence: () => {
      throw new Error('It was sent');
    },
  };
  const refusals = await Promise.all(
    [
      client.create(fresh(spec), sending),
      client.apply(fresh(spec), sending),
      client.update(object, sending),
      client.patch(object, { merge: { spec } }, sending),
      edit(client, object, (draft) => void draft.spec.disks.push({ id: 1 }), sending),
      client.patch(object, { json: [{ op: 'add', path: '/spec/note', value: spec }] }, sending),
    ].map((write) =>
      write.catch((error) => (error instanceof InexactInteger ? error.field : error)),
    ),
  );
  expect(refusals).toEqual([...Array(5).fill('spec.disks[0].id'), '/spec/note.disks[0].id']);
});

test('an edit beside a huge integer is written, and leaves it exact', async () => {
  const { client, object } = await setUp();
  await edit(client, object, (draft) => void (draft.spec.note = 'a'));
  expect(await storedSpec(object)).toBe(`{"disks":[{"id":${HUGE}}],"id":${HUGE},"note":"a"}`);
});

test.each(['create', 'apply'])('%s writes a bigint exactly', async (verb) => {
  const { client } = await setUp();
  const object = fresh({ disks: [2n ** 63n - 1n, -(2n ** 63n)], id: BigInt(HUGE), note: HUGE });
  await client[verb](object);
  expect(await storedSpec(object)).toBe(
    `{"disks":[9223372036854775807,-9223372036854775808],"id":${HUGE},"note":"${HUGE}"}`,
  );
});

test("a huge integer in a draft's status fails the run, whose condition names it", async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = ({ status }, ctx) => {
    Object.assign(status, { seen: 'kept', copied: JSON.parse(HUGE) });
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  const message = expect.stringContaining('status.copied is too large an integer');
  await box
    .expectWidget('w')
    .toMatchObject({ status: { seen: 'kept', conditions: [{ message }] } });
});

test('a controller can apply a child that holds a bigint', async () => {
  await setUp();
  const box = await sandbox();
  const child = fresh({ id: BigInt(HUGE) });
  child.metadata.namespace = box.namespace;
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      reconcile: async (_, ctx) => {
        await ctx.apply(child);
      },
    }),
  );
  await expect.poll(() => storedSpec(child).catch(String)).toBe(`{"id":${HUGE}}`);
});
