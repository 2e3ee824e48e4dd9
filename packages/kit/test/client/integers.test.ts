import { expect, test } from 'vitest';
import { InexactInteger } from '../../src/client/index.ts';
import { edit } from '../../src/patch/index.ts';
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
  `/apis/fields.example.com/v1/namespaces/${namespace}/ledgers/${metadata.name}`;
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
