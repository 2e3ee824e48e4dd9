// What administrators do to a running operator. Each step is repeated while the server is down.
import {
  conditionsOf,
  getCondition,
  isTerminating,
  listAt,
  textAt,
  type AnyObject,
} from '@deckhands/kit';
import { kindText, pause } from '@deckhands/kit/internal';
import { ClusterRole, CustomResourceDefinition } from '@deckhands/kit/kinds';
import { waitFor } from '@deckhands/testkit';
import { EXTRA_ROLE } from '../account.ts';
import { insist } from '../insist.ts';
import { within, type Deck } from './fault.ts';

/** Changes to the operator's credentials, rights and kinds. */
export const ADMINISTRATION_FAULTS: Deck = {
  'token rotation': async ({ token, replicas }) => {
    const old = `Bearer ${token.issued.at(-1)}`;
    await insist('a new token', () => token.rotate());
    // The server would go on accepting the old token until it expires.
    for (const { proxy } of replicas) {
      proxy.answer(({ headers }) => headers.authorization === old, { status: 401 });
    }
  },

  'a right revoked and restored': async ({ operator, user, history, note }, random) => {
    const choices = [operator, EXTRA_ROLE].flatMap((name) => {
      const role = history.now.get(ClusterRole, { name });
      const rules = listAt(role, ['rules']);
      return role ? rules.map((rule) => ({ role, rules, rule })) : [];
    });
    const choice = random.pick(choices);
    if (!choice) return false;
    const { role, rules, rule } = choice;
    const grant = (granted: readonly unknown[]): Promise<void> =>
      insist('a change of rights', () => user.patch(role, { merge: { rules: granted } }));
    note(`The rule is ${JSON.stringify(rule)}`);
    await grant(rules.filter((other) => other !== rule));
    // Long enough for the watches to be reopened, since only then are their rights checked.
    await pause(random.between(2500, 3500));
    return grant(rules);
  },

  'a CRD removed and reinstalled': async ({ play, user, history, note }, random) => {
    const kind = random.pick(play.removable);
    const crd = history.now
      .list(CustomResourceDefinition)
      .find(
        ({ spec }) =>
          textAt(spec, ['group']) === kind?.group && textAt(spec, ['names', 'kind']) === kind?.kind,
      );
    if (!kind || !crd) return false;
    const { name, labels, annotations } = crd.metadata;
    note(`The kind is ${kindText(kind)}`);
    // etcd holds a CRD in an older version than the server serves.
    const { apiVersion, spec } = await waitFor(name, () =>
      user.get(CustomResourceDefinition, { name }),
    );
    const definition = {
      apiVersion,
      kind: crd.kind,
      metadata: { name, labels, annotations },
      spec,
    };
    await insist(`the deletion of ${name}`, () => user.delete(definition));
    await waitFor(`${name} to go`, () => !history.now.get(CustomResourceDefinition, { name }));
    await pause(random.between(200, 1500));
    await insist(`the return of ${name}`, async () => {
      await user.apply(definition);
      const stored = (): AnyObject | undefined =>
        history.now.get(CustomResourceDefinition, { name });
      if (await within(4000, () => isEstablished(stored()))) return;
      // A server that is killed while it establishes a CRD never takes that up again.
      await user.delete(definition);
      throw new Error('It was not established');
    });
    return insist(`${name} to be served`, () => user.resource(kind, { refresh: true }));
  },
};

function isEstablished(crd: AnyObject | undefined): boolean {
  const status = getCondition(conditionsOf(crd), 'Established')?.status;
  return crd !== undefined && status === 'True' && !isTerminating(crd);
}
