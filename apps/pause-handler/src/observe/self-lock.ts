// Suspending what delivers a pause from Git means that the resume never arrives.
import { entry, kindOf, type Key, type Kind } from '@deckhands/kit';
import { keyText, kindText } from '@deckhands/kit/internal';
import { objectId, type ReadObject } from '../api/object.ts';

// Flux labels what it applies with `GROUP/name` and `GROUP/namespace`.
const APPLIERS: readonly Kind[] = [
  { group: 'kustomize.toolkit.fluxcd.io', kind: 'Kustomization' },
  { group: 'helm.toolkit.fluxcd.io', kind: 'HelmRelease' },
];

function idOf(kind: Kind, key: Key): string {
  return `${kindText(kind)}/${keyText(key)}`;
}

const APPLICATION = 'Application.argoproj.io';

export function deliverersOf({ metadata: { labels, annotations } }: ReadObject): string[] {
  const ofFlux = APPLIERS.flatMap((kind) => {
    const name = entry(labels, `${kind.group}/name`);
    return name ? [idOf(kind, { name, namespace: entry(labels, `${kind.group}/namespace`) })] : [];
  });
  // Argo CD tracks by an annotation, or before version 3 by a label.
  const instance =
    entry(annotations, 'argocd.argoproj.io/tracking-id')?.split(':')[0] ??
    entry(labels, 'argocd.argoproj.io/instance') ??
    entry(labels, 'app.kubernetes.io/instance');
  // That is `NAMESPACE_NAME`, or the name alone in Argo CD's own namespace.
  return instance ? [...ofFlux, `${APPLICATION}/${instance.replace('_', '/')}`] : ofFlux;
}

export function isAmong(deliverers: readonly string[], target: ReadObject): boolean {
  if (deliverers.length === 0) return false;
  const ids = [objectId(target), idOf(kindOf(target), { name: target.metadata.name })];
  return ids.some((id) => deliverers.includes(id));
}
