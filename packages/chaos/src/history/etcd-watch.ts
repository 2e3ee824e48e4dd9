// A watch through the API server has gaps wherever that was down or compacted, so this asks etcd.
import { request, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import * as z from 'zod';

/** A value that etcd stored, or the last one under a key that it deleted. */
export interface Stored {
  readonly key: string;
  readonly value: string;
  readonly revision: string;
  readonly isDeleted: boolean;
}

const text = z.base64().transform((data) => Buffer.from(data, 'base64').toString());
const Pair = z.object({ key: text, value: text.default(''), mod_revision: z.string() });
const Message = z.object({
  result: z.object({
    canceled: z.literal(false).optional(),
    events: z.array(z.object({ type: z.string().optional(), kv: Pair })).default([]),
  }),
});

/** Every change of a key that starts with `/`, since etcd began, until `signal` aborts. */
export async function* watchEtcd(url: string, signal: AbortSignal): AsyncGenerator<Stored> {
  const range = { key: btoa('/'), range_end: btoa('0'), start_revision: 1 };
  const input = await new Promise<IncomingMessage>((resolve, reject) => {
    request(`${url}/v3/watch`, { method: 'POST', signal }, resolve)
      .on('error', reject)
      .end(JSON.stringify({ create_request: range }));
  });
  const values = new Map<string, string>();
  for await (const line of createInterface({ input })) {
    for (const { type, kv } of Message.parse(JSON.parse(line)).result.events) {
      const isDeleted = type === 'DELETE';
      if (!isDeleted) values.set(kv.key, kv.value);
      yield {
        key: kv.key,
        value: values.get(kv.key) ?? '',
        revision: kv.mod_revision,
        isDeleted,
      };
    }
  }
  throw new Error('etcd ended the watch');
}

/** Writes a key, which the watch then reports after everything before it. */
export async function putMarker(url: string, key: string): Promise<void> {
  const body = JSON.stringify({ key: btoa(key) });
  const response = await fetch(`${url}/v3/kv/put`, { method: 'POST', body });
  if (!response.ok) throw new Error(`etcd refused a write: ${await response.text()}`);
}
