import { kindOf, type FileObject } from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import { rowOf, type Row } from '../decide/rows.ts';
import { explain, summaryOfPod, type PodSummary } from '../observe/causes.ts';
import { builtInVerdict } from '../observe/verdict.ts';

/** Judges objects as they are given. The pods among them explain the workloads among them. */
export function judgeOffline(objects: readonly FileObject[]): Row[] {
  const troubled = new Map<string | undefined, (FileObject & PodSummary)[]>();
  for (const pod of objects.filter((object) => kindText(kindOf(object)) === 'Pod')) {
    const summary = summaryOfPod(pod);
    if (summary.trouble)
      ensure(troubled, pod.metadata.namespace, () => []).push({ ...pod, ...summary });
  }
  return objects.map((object) => {
    const judged = { object, verdict: builtInVerdict(object, true) };
    return rowOf(explain(judged, troubled.get(object.metadata.namespace) ?? []));
  });
}
