// The chart's `rbac.presets`, which are generated from the same file.
import presets from './presets.json' with { type: 'json' };

type Resources = Readonly<Record<string, string | undefined>>;

const PRESETS: Record<string, { namespaced?: Resources; cluster?: Resources }> = presets;

function grants(): { preset: string; group: string; resources: string[] }[] {
  return Object.entries(PRESETS).flatMap(([preset, { namespaced = {}, cluster = {} }]) =>
    [...Object.entries(namespaced), ...Object.entries(cluster)].map(([group, words = '']) => ({
      preset,
      group,
      resources: words.split(' '),
    })),
  );
}

/** The preset that lets the operator read a resource, if one does. */
export function presetFor(group: string, resource: string): string | undefined {
  return grants().find((each) => each.group === group && each.resources.includes(resource))?.preset;
}

/** The API group in which a well-known resource is. */
export function groupOf(resource: string): string | undefined {
  return grants().find(({ resources }) => resources.includes(resource))?.group;
}
