// Mistakes that can get past the API server: inside `matchLabels`, or on a CRD without its rules.
import { compileSelector, inField, InvalidField } from '@deckhands/kit';
import type { Policy } from './policy.ts';
import { isClusterApi, sourceKind } from './source.ts';
import { parseWindow } from './windows.ts';

/** Refuses a spec that would choose the wrong times, sources or targets. */
export function checkSpec({ metadata, spec }: Policy): void {
  const { source, namespaceSelector, targets, windows = [] } = spec;
  for (const [at, window] of windows.entries()) {
    inField(`spec.windows.${at}`, () => parseWindow(window));
  }
  inField('spec.namespaceSelector', () => compileSelector(namespaceSelector));
  if (source) {
    inField('spec.source.selector', () => compileSelector(source.selector));
    if (!source.name === !source.selector) refuse('source', 'give either name or selector');
    if (!isClusterApi(sourceKind(source))) refuse('source', 'it must be a Cluster API kind');
    if (!metadata.namespace && !source.name !== !source.namespace) {
      refuse('source', 'name and namespace go together');
    }
  }
  for (const [at, { names, selector, ownedBySource }] of targets.entries()) {
    inField(`spec.targets.${at}.selector`, () => compileSelector(selector));
    if ([names, selector, ownedBySource].filter(Boolean).length > 1) {
      refuse(`targets.${at}`, 'give at most one of names, selector and ownedBySource');
    }
    if (!source && !names && !selector) {
      refuse(`targets.${at}`, 'without a source, it needs names or a selector');
    }
  }
}

function refuse(field: string, why: string): never {
  throw new InvalidField(`spec.${field}: ${why}`);
}
