// Pods are read only in the namespaces, and for the time, in which a workload is not ready.
import { externalKind, view, type Reader } from '@deckhands/kit';
import { ensure, isNotSynced } from '@deckhands/kit/internal';
import { explain, summaryOfPod } from './causes.ts';
import type { Judged } from './observed.ts';

const Pod = externalKind({ group: '', version: 'v1', kind: 'Pod', scope: 'Namespaced' });
const Pods = view(Pod, summaryOfPod);

const MAX_NAMESPACES = 10;
const MAX_WORKLOADS = 200;
/** With more workloads than this, one read of their namespace costs less than one for each. */
const MAX_SELECTORS = 4;

/** Names the cause of each workload's faults. One whose pods cannot be read keeps its verdict. */
export async function withCauses<J extends Judged>(
  reader: Reader,
  objects: readonly J[],
): Promise<{ objects: readonly J[]; awaitsCause: boolean }> {
  const byNamespace = new Map<string, J[]>();
  for (const each of objects.filter(({ verdict }) => verdict.pods).slice(0, MAX_WORKLOADS)) {
    ensure(byNamespace, each.object.metadata.namespace ?? '', () => []).push(each);
  }
  const explained = new Map<J, J>();
  const read = async (namespace: string, workloads: readonly J[]): Promise<void> => {
    const selector = workloads.length === 1 ? workloads[0]?.verdict.pods?.selector : undefined;
    const pods = await reader.list(Pods, { namespace, selector });
    const troubled = pods.filter(({ trouble }) => trouble);
    for (const each of workloads) explained.set(each, explain(each, troubled));
  };
  const results = await Promise.allSettled(
    [...byNamespace]
      .slice(0, MAX_NAMESPACES)
      .flatMap(([namespace, all]) =>
        all.length > MAX_SELECTORS
          ? [read(namespace, all)]
          : all.map((each) => read(namespace, [each])),
      ),
  );
  return {
    objects: objects.map((each) => explained.get(each) ?? each),
    awaitsCause: results.some((each) => each.status === 'rejected' && isNotSynced(each.reason)),
  };
}
