import { Cache, connect, controller, operator, reference, view, whenSynced } from '@deckhands/kit';
import { ConfigMap, Node } from '@deckhands/kit/kinds';
import { readinessOf } from './shared.js';

const client = await connect();
const Readiness = view(Node, (node) => ({ ready: readinessOf(node) }));

export async function sync({ withView }) {
  const cache = new Cache({ client });
  const nodes = await whenSynced((tracker) => cache.list(withView ? Readiness : Node, {}, tracker));
  return nodes.map(withView ? ({ ready }) => ready : readinessOf);
}

export const patch = (namespace, name, json) =>
  client.patch(reference(ConfigMap, { namespace, name }), { json });

export async function react(namespace, decide, onWritten) {
  const configMaps = controller(ConfigMap, {
    edits: 'spec',
    async reconcile(draft, ctx) {
      const value = decide(draft);
      if (value === undefined) return;
      draft.data.written = value;
      await ctx.save();
      onWritten();
    },
  });
  await operator({ name: 'bench', controllers: [configMaps] }).start({
    namespaces: [namespace],
    leaderElect: false,
  });
}
