// The races that chance rarely sets up. Each has a cluster of its own.
import { pause } from '@deckhands/kit/internal';
import { awsFaults, type FaultProxy } from '@deckhands/testkit';
import { within } from '../../faults/fault.ts';
import type { History } from '../../history/history.ts';
import type { Play } from '../../scenario.ts';
import type { AwsLink } from './aws-link.ts';
import type { Cloud } from './cloud.ts';
import { AWSCluster, HEALTHY, keyOf, RELEASED, saidBy, SITES, type Site } from './objects.ts';
import { LABEL, PAUSE, type Users } from './users.ts';

const PATIENCE_MS = 1500;

export function ambushesOf(
  users: Users,
  cloud: Cloud,
  link: AwsLink,
  history: History,
): Play['ambushes'] {
  const [shop, blog, wiki, edge, kiosk, depot] = SITES;
  const released = (site: Site): string | undefined =>
    saidBy(history.now.get(AWSCluster, keyOf(site)), RELEASED);

  async function lateLoadBalancer(): Promise<void> {
    await cloud.remove(shop, 'api');
    await users.remove(shop);
    await within(PATIENCE_MS, () => released(shop) === 'True');
    await cloud.create(shop, 'api');
    await users.finishCapa(shop);
  }

  async function wrongAccount(): Promise<void> {
    await users.misdirect();
    // One is on record, and the other is too new to be.
    await users.recreate(blog);
    await Promise.all([users.finishCapa(blog), users.remove(edge)]);
    await within(PATIENCE_MS, () => released(blog) && released(edge));
  }

  return {
    'changes behind the back of a poll or a write': async (_, proxies) => {
      await Promise.all([
        lateLoadBalancer(),
        wrongAccount(),
        overtake(
          proxies,
          kiosk,
          () => users.put(kiosk, LABEL, undefined),
          () => users.put(kiosk, LABEL, 'true').then(() => users.remove(kiosk)),
        ),
        overtake(
          proxies,
          depot,
          () => cloud.remove(depot, 'api'),
          () => users.put(depot, PAUSE, ''),
        ),
      ]);
      await users.restore();
    },

    'a security group is left while EC2 fails': async (random) => {
      await users.recreate(kiosk);
      await cloud.create(kiosk, 'api');
      await cloud.create(kiosk, 'security group');
      await within(PATIENCE_MS, () => saidBy(history.now.get(AWSCluster, keyOf(kiosk)), HEALTHY));
      await cloud.remove(kiosk, 'api');
      const fault = random.pick([awsFaults.throttle, awsFaults.unavailable, awsFaults.empty]);
      await link.failing('ec2:', fault, async () => {
        await users.remove(kiosk);
        await within(PATIENCE_MS, () => released(kiosk));
      });
    },

    "a Service's tags cannot be read": async (random) => {
      await cloud.create(wiki, 'service');
      await cloud.remove(wiki, 'api');
      const fault = random.pick([awsFaults.deny, awsFaults.unavailable, awsFaults.empty]);
      await link.failing('DescribeTags', fault, async () => {
        await users.finishCapa(wiki);
        await within(PATIENCE_MS, () => released(wiki));
      });
    },
  };
}

/** Holds up the write that `provoke` causes until `change` has been made. */
async function overtake(
  proxies: readonly FaultProxy[],
  { name }: Site,
  provoke: () => Promise<unknown>,
  change: () => Promise<unknown>,
): Promise<void> {
  const holds = proxies.map((proxy) =>
    proxy.holdRequest({ method: 'PATCH', path: `/awsclusters/${name}` }),
  );
  await provoke();
  await within(PATIENCE_MS, () => holds.some(({ hits }) => hits.length > 0));
  await change();
  for (const hold of holds) hold.clear();
  // For the conflict, and for whatever the operator makes of that.
  await pause(300);
}
