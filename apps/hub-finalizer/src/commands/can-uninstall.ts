import { command, nameOf, Unavailable, UsageError } from '@deckhands/kit';
import * as z from 'zod';
import { HELM_RELEASE, RELEASE_NAME, type Guard } from '../api/guard.ts';
import { lackOfCrds, readRelease } from '../observe/helm/release.ts';
import { dependentsNow } from '../observe/live.ts';

const MAX_SHOWN = 20;

/** Fails while a Helm release has custom resources. A chart can run it as its pre-delete hook. */
export const canUninstall = command({
  description: 'Say whether a Helm release has no custom resources left.',
  arguments: {
    release: {
      value: 'RELEASE',
      schema: z.string().regex(new RegExp(RELEASE_NAME), "must be a release's name"),
      description: 'The release, in --namespace.',
    },
  },
  async run(ctx) {
    const { release: name } = ctx.arguments;
    if (name === undefined) throw new UsageError('Name a release');
    const cluster = await ctx.connect();
    const key = { namespace: cluster.namespace, name };
    const guard: Guard = {
      metadata: { name, creationTimestamp: '' },
      spec: { target: { ...HELM_RELEASE, ...key }, mode: 'Deny', attach: 'Always' },
    };
    const { remaining, problem } = await cluster.observe(async (reads) => {
      const release = await readRelease(reads.live, key);
      if (!release)
        throw new Error(`Helm has no release ${name} in the namespace ${key.namespace}`);
      const lack = lackOfCrds(release);
      if (lack) throw new Unavailable('NotInstalled', lack.message);
      return dependentsNow(reads, guard, release);
    });
    const inUseBy = remaining.map(({ object: { apiVersion, kind, metadata } }) => ({
      apiVersion,
      kind,
      metadata: { namespace: metadata.namespace, name: metadata.name },
    }));
    const ok = inUseBy.length === 0 && (problem ? 'Unknown' : true);
    return { ok, result: { ...key, inUseBy, problem: problem?.message } };
  },
  print({ name, inUseBy, problem }) {
    if (inUseBy.length === 0)
      return [problem ?? `The release ${name} has no custom resources left.`];
    const more = inUseBy.length - MAX_SHOWN;
    const lines = [
      ...inUseBy.slice(0, MAX_SHOWN).map(nameOf),
      ...(more > 0 ? [`and ${more} more`] : []),
    ];
    const label = `The release ${name} is in use. Delete these first, while it can still clean up:`;
    return [
      { label, children: lines.map((line) => ({ label: line })) },
      ...(problem ? [problem] : []),
    ];
  },
});
