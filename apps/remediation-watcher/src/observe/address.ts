import { createHash } from 'node:crypto';
import { remediationKind, type Template } from './views.ts';

/** Where a remediation object is, or will be. */
export interface Address {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { name: string; namespace: string | undefined; generateName?: string };
}

/**
 * The address of a node's object for a template. A generated name is worked out here and not by the
 * server, so that a create which is repeated, even by another replica, cannot make a second object.
 */
export function addressFor(template: Template, check: string, node: string): Address {
  const { apiVersion, metadata } = template;
  const { kind } = remediationKind(template);
  const { namespace } = metadata;
  if (!template.generatesNames) return { apiVersion, kind, metadata: { name: node, namespace } };
  const digest = createHash('sha256').update(`${check}/${metadata.name}/${node}`).digest();
  const suffix = digest.readUInt32BE().toString(36).padStart(5, '0').slice(-5);
  const generateName = `${node}-`;
  const name = generateName.slice(0, 58) + suffix;
  return { apiVersion, kind, metadata: { name, namespace, generateName } };
}
