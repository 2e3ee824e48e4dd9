// The clusters that the management cluster has. A malformed one counts too, so nothing is validated.
import { isNotInstalled, textAt, view, WATCHED, type Reads } from '@deckhands/kit';
import { expectNamespaces } from '@deckhands/kit/internal';
import { clusterNameOf } from '@deckhands/kit/kinds';
import { AWSCluster, AWSManagedControlPlane, isEks } from '../../api/kinds.ts';
import { generatedEksName } from '../names.ts';

/** A cluster, by the names that its tags may have. */
export interface KnownCluster {
  readonly names: readonly string[];
  readonly region: string | undefined;
  readonly vpcId: string | undefined;
}

const VIEWS = [AWSCluster, AWSManagedControlPlane].map((kind) => view(kind, asKnown));

function asKnown(object: AWSCluster): KnownCluster {
  const { namespace = '', name } = object.metadata;
  const field = (...path: string[]): string | undefined =>
    textAt(object, ['spec', ...path]) || undefined;
  const eks = isEks(object) ? [field('eksClusterName') ?? generatedEksName(namespace, name)] : [];
  return {
    names: [clusterNameOf(object) ?? name, ...eks],
    region: field('region'),
    vpcId: field('network', 'vpc', 'id'),
  };
}

/** Throws `Unavailable` if a kind is installed and cannot be read. */
export async function knownClusters(reads: Reads): Promise<KnownCluster[]> {
  const known = VIEWS.flatMap((each) => {
    try {
      return reads.list(each, { namespace: WATCHED });
    } catch (error) {
      if (isNotInstalled(error)) return [];
      throw error;
    }
  });
  if (known.length === 0) await expectNamespaces(reads.live);
  return known;
}
