import { knownKinds } from '@deckhands/health';
import { kindOf, type FileObject } from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import { rowOf, type Row } from '../decide/rows.ts';
import { explain, summaryOfPod, type PodSummary } from '../observe/causes.ts';
import { didYouMean, nearMiss } from '../observe/near-miss.ts';
import { builtInVerdict, unjudged, type Verdict } from '../observe/verdict.ts';

/** Judges objects as they are given. The pods among them explain the workloads among them. */
export function judgeOffline(objects: readonly FileObject[]): Row[] {
  const troubled = new Map<string | undefined, (FileObject & PodSummary)[]>();
  for (const pod of objects.filter((object) => kindText(kindOf(object)) === 'Pod')) {
    const summary = summaryOfPod(pod);
    if (summary.trouble)
      ensure(troubled, pod.metadata.namespace, () => []).push({ ...pod, ...summary });
  }
  return objects.map((object) => {
    const judged = { object, verdict: ifMisspelt(object) ?? builtInVerdict(object, true) };
    return rowOf(explain(judged, troubled.get(object.metadata.namespace) ?? []));
  });
}

/** No server is there to refuse a misspelt built-in kind, which would pass for one with no status. */
function ifMisspelt(object: FileObject): Verdict | undefined {
  const { group, kind } = kindOf(object);
  const known = group.includes('.') ? [] : knownKinds(group);
  const meant = known.includes(kind) ? undefined : nearMiss(kind, known);
  if (!meant) return undefined;
  return { faults: unjudged('NoHealthSignal', `there is no such kind${didYouMean(meant)}`) };
}
