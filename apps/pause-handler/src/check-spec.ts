// Mistakes that can get past the API server: inside `matchLabels`, or on a CRD without its rules.
import { compileSelector, messageOf, TerminalError } from '@deckhands/kit';
import type { Policy } from './api.ts';
import { sourceKind } from './sources.ts';
import { isClusterApi } from './switches.ts';

/** Refuses a spec that would choose the wrong sources or targets. */
export function checkSpec({
  metadata,
  spec: { source, namespaceSelector, targets },
}: Policy): void {
  checkSelector('namespaceSelector', namespaceSelector);
  if (source) {
    checkSelector('source.selector', source.selector);
    if (!source.name === !source.selector) refuse('source', 'give either name or selector');
    if (!isClusterApi(sourceKind(source))) refuse('source', 'it must be a Cluster API kind');
    if (!metadata.namespace && !source.name !== !source.namespace) {
      refuse('source', 'name and namespace go together');
    }
  }
  for (const [at, { names, selector, ownedBySource }] of targets.entries()) {
    checkSelector(`targets.${at}.selector`, selector);
    if ([names, selector, ownedBySource].filter(Boolean).length > 1) {
      refuse(`targets.${at}`, 'give at most one of names, selector and ownedBySource');
    }
    if (!source && !names && !selector) {
      refuse(`targets.${at}`, 'without a source, it needs names or a selector');
    }
  }
}

function checkSelector(field: string, selector: Policy['spec']['namespaceSelector']): void {
  try {
    compileSelector(selector);
  } catch (error) {
    refuse(field, messageOf(error));
  }
}

function refuse(field: string, why: string): never {
  throw new TerminalError('InvalidSpec', `spec.${field}: ${why}`);
}
