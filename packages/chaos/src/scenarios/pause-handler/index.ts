// Policies that overlap on Flux and Azure objects, while users and CAPZ write the same switches.
import { standIn } from '@deckhands/bench/programs';
import { edit, isTerminating, kindOf, listAt, setValueAt, timestamp } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import { Cluster, CLUSTER_NAME_LABEL, Namespace } from '@deckhands/kit/kinds';
import { waitFor } from '@deckhands/testkit';
import type { Scenario } from '../../scenario.ts';
import { ambushes } from './ambushes.ts';
import { invariants } from './invariants.ts';
import * as world from './objects.ts';
import { unsettled } from './unsettled.ts';
import { Users } from './users.ts';

const { CHOICE, clusterA, clusterB, freeze, named, PAUSED, POLICIES, TARGETS } = world;
const { ControlPlane, Kustomization, ResourceGroup } = world;
const WINDOWS = ['spec', 'windows'];
const inMs = (milliseconds: number): string => timestamp(Date.now() + milliseconds);
const READ = ['get', 'list', 'watch'];

export const scenario: Scenario = {
  crds: [
    'cluster.x-k8s.io_clusters.yaml',
    'infrastructure.cluster.x-k8s.io_azuremanagedcontrolplanes.yaml',
    'kustomize.toolkit.fluxcd.io_kustomizations.yaml',
    'resources.azure.com_resourcegroups.yaml',
  ].map(standIn),
  rules: [
    { apiGroups: [Kustomization.group], resources: ['kustomizations'], verbs: [...READ, 'patch'] },
    { apiGroups: [ResourceGroup.group], resources: ['resourcegroups'], verbs: [...READ, 'patch'] },
    { apiGroups: [ControlPlane.group], resources: ['azuremanagedcontrolplanes'], verbs: READ },
  ],

  async setUp(stage) {
    const { user, random, history } = stage;
    const users = new Users(stage);
    const cluster = (): world.Blueprint => random.pick([clusterA, clusterB]);
    const target = (): world.Blueprint => random.pick(TARGETS);
    const chooseNamespace = async (value: string | undefined): Promise<void> => {
      const live = await user.get(Namespace, { name: world.namespace });
      if (live) await edit(user, live, (draft) => setValueAt(draft, CHOICE, value));
    };

    await Promise.all([
      ...[clusterA, clusterB, world.owner, world.sharedWithCapz, ...POLICIES].map((each) =>
        users.put(each),
      ),
      ...TARGETS.map((each) => users.editSwitch(each)),
      chooseNamespace('yes'),
    ]);

    return {
      actions: {
        'pause or resume a Cluster': () => users.set(cluster(), PAUSED, random.chance(0.6)),
        'set or end a manual hold': () =>
          users.set(random.pick([named, freeze]), PAUSED, random.chance(0.6)),
        'schedule a window, or end a manual hold at a time': () => {
          const policy = random.pick([named, freeze]);
          const opening = random.between(-1000, 2000);
          const end = inMs(opening + random.between(1100, 3000));
          return random.chance(0.7)
            ? users.set(policy, WINDOWS, [{ start: inMs(opening), end }])
            : users.set(policy, ['spec', 'until'], random.chance(0.6) ? end : undefined);
        },
        'end a pause and begin another': async () => {
          const subject = random.pick([clusterA, clusterB, named, freeze]);
          await users.set(subject, PAUSED, false);
          await pause(random.between(0, 100));
          await users.set(subject, PAUSED, true);
        },
        'end every pause': () =>
          Promise.all(
            [clusterA, clusterB, named, freeze].map((each) => users.set(each, PAUSED, false)),
          ),
        'edit a switch': () => users.editSwitch(target()),
        'edit every switch': () => Promise.all(TARGETS.map((each) => users.editSwitch(each))),
        'reconcile as CAPZ': () => users.reconcileAsCapz(),
        'give a target to another Cluster': () =>
          users.set(target(), ['metadata', 'labels', CLUSTER_NAME_LABEL], cluster().metadata.name),
        'enter or leave a selector': () => {
          const value = random.chance(0.6) ? 'yes' : undefined;
          const subject = random.pick([cluster(), target(), undefined]);
          return subject ? users.set(subject, CHOICE, value) : chooseNamespace(value);
        },
        "change a policy's kinds and onOverride": () => {
          const policy = random.pick([named, freeze, world.fleet]);
          const rules = random.shuffled(listAt(policy.spec, ['targets']));
          return users.put(policy, (draft) => {
            setValueAt(draft, ['spec', 'targets'], rules.slice(random.chance(0.4) ? 1 : 0));
            setValueAt(draft, ['spec', 'onOverride'], random.pick(['Yield', 'Enforce']));
          });
        },
        'delete a policy, or bring it back': () => {
          const policy = random.pick(POLICIES);
          return history.now.get(kindOf(policy), policy.metadata)
            ? user.delete(policy)
            : users.put(policy);
        },
        recreate: async () => {
          const subject = random.pick([cluster(), target(), random.pick(POLICIES)]);
          await user.delete(subject);
          await pause(random.between(0, 200));
          await users.put(subject);
        },
      },
      ambushes: ambushes(stage, users),
      removable: [Cluster, Kustomization, ResourceGroup],
      shared: [
        ...[Kustomization, ResourceGroup].map((kind) => ({ kind, conditions: false })),
        ...[named, freeze].map((policy) => ({ kind: kindOf(policy), conditions: true })),
      ],
      invariants,
      async finish() {
        await Promise.all([
          users.set(clusterA, PAUSED, false),
          users.set(clusterB, PAUSED, true),
          ...TARGETS.map((each) => users.put(each)),
        ]);
        await history.caughtUp();
        await users.reconcileAsCapz();
        // With all their kinds, policies take back the holds that a vanished Cluster stranded.
        for (const policy of POLICIES) {
          await waitFor(`${policy.metadata.name} to finish going`, async () => {
            const live = await user.get(kindOf(policy), policy.metadata);
            return !live || !isTerminating(live);
          });
          await users.set(policy, ['spec', 'targets'], policy.spec.targets);
        }
        // One window closes and another opens, with no event to say so.
        await users.set(named, WINDOWS, [{ start: inMs(-5000), end: inMs(2000) }]);
        await users.set(freeze, WINDOWS, [{ start: inMs(2000), end: inMs(3_600_000) }]);
      },
      unsettled,
    };
  },
};
