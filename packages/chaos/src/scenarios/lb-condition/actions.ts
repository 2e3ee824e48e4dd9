import { hasAnnotation, hasFinalizer, isTerminating } from '@deckhands/kit';
import type { Random } from '../../random.ts';
import type { Play } from '../../scenario.ts';
import { LEFTOVERS, type Cloud } from './cloud.ts';
import { clusterAt, hasCapaFinished, OPT_IN, RECORD, SITES, type Site } from './objects.ts';
import { ESCAPE, LABEL, PAUSE, type Users } from './users.ts';

/** What users, CAPA and the cloud provider do at random. */
export function actionsOf(users: Users, cloud: Cloud, random: Random): Play['actions'] {
  const onOne = (action: (site: Site) => Promise<unknown>) => () =>
    action(random.pick<Site>(SITES));

  /** The next step in a cluster's life. Users give the operator time to have its say. */
  async function advance(site: Site): Promise<unknown> {
    const object = await users.get(site);
    if (!object) return users.recreate(site);
    if (!isTerminating(object)) {
      return hasAnnotation(object, RECORD) ? users.remove(site) : cloud.create(site, 'target');
    }
    // CAPA does not always wait for AWS.
    if (!hasCapaFinished(object) && random.chance(0.4)) return users.finishCapa(site);
    const left = LEFTOVERS.find((part) => cloud.has(site.name, part));
    if (left) return cloud.remove(site, left);
    return hasCapaFinished(object) && !hasFinalizer(object, OPT_IN) && users.recreate(site);
  }

  return {
    'advance every cluster': async () => {
      for (const site of SITES) await advance(site);
    },
    'create something in AWS': onOne(async (site) => {
      const object = await users.get(site);
      if (object && hasCapaFinished(object)) return;
      await cloud.create(
        site,
        random.pick(['target', 'stopped target', 'service', 'security group']),
      );
    }),
    'lose something in AWS': onOne((site) =>
      cloud.remove(site, random.pick(['target', 'stopped target', 'api'])),
    ),
    'opt out, or excuse the wait': onOne((site) =>
      random.chance(0.5) ? users.put(site, LABEL, undefined) : users.put(site, ESCAPE, 'true'),
    ),
    pause: onOne((site) =>
      random.chance(0.7) ? users.put(site, PAUSE, '') : users.client.apply(clusterAt(site, true)),
    ),
    'point an identity at the wrong account': () => users.misdirect(),
    restore: () => users.restore(),
    'restore, and advance a cluster': onOne((site) => users.restore().then(() => advance(site))),
    recreate: onOne(async (site) => random.chance(0.4) && users.recreate(site)),
  };
}

/** Leaves most clusters being deleted, most without their load balancer, and some opted out. */
export async function lastWord(users: Users, cloud: Cloud, random: Random): Promise<void> {
  await users.restore();
  for (const site of SITES) {
    if (random.chance(0.2)) await users.put(site, LABEL, undefined);
    if (random.chance(0.7)) await users.finishCapa(site);
    if (random.chance(0.7)) await cloud.remove(site, 'api');
  }
}
