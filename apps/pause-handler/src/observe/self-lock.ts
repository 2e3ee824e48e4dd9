// Suspending what delivers a pause from Git means that the resume never arrives.
import { entry, kindOf, type Key, type Kind } from '@deckhands/kit';
import { keyText, kindText } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';

// Flux labels what it applies with `GROUP/name` and `GROUP/namespace`.
const APPLIERS: readonly Kind[] = [
  { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization' },
  { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease' },
];

function idOf(kind: Kind, key: Key): string {
  return `${kindText(kind)}/${keyText(key)}`;
}

export function deliverersOf({ metadata: { labels } }: ReadObject): string[] {
  return APPLIERS.flatMap((kind) => {
    const name = entry(labels, `${kind.group}/name`);
    return name ? [idOf(kind, { name, namespace: entry(labels, `${kind.group}/namespace`) })] : [];
  });
}

export function isAmong(deliverers: readonly string[], target: ReadObject): boolean {
  return deliverers.length > 0 && deliverers.includes(idOf(kindOf(target), target.metadata));
}
