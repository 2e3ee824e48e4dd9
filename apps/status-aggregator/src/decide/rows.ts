// What `check` reports: a verdict for each object, and one for all of them.
import { verdictOf } from '@deckhands/health';
import { nameOf, type ConditionStatus, type Reference } from '@deckhands/kit';
import type { SourceSpec } from '../api/source.ts';
import { didYouMean } from '../observe/near-miss.ts';
import type { Judged, Observed } from '../observe/observed.ts';
import type { Outlook } from '../observe/pod-trouble.ts';
import { referenceTo } from '../observe/releases.ts';
import { missing, type Verdict } from '../observe/verdict.ts';
import { censusOf } from './census.ts';
import type { Completed } from './cleaned-up-jobs.ts';
import { faultsAt } from './source-health.ts';

/** One object's verdict. The name is empty where a source as a whole is at fault. */
export interface Row {
  readonly object: Reference;
  readonly ready: ConditionStatus;
  readonly reason: string;
  readonly message: string;
  readonly outlook?: Outlook | undefined;
  /** It has no bearing on the whole. */
  readonly isInformational?: boolean;
}

/** The row of a judged object. */
export function rowOf({ object, verdict }: Judged): Row {
  const { ready, reason, message } = verdictOf(verdict.faults, verdict.suspended ?? false);
  return { object, ready, reason, message, outlook: verdict.outlook };
}

/** The rows of a source whose aggregate is in `own`, and the Jobs to remember for the next time. */
export function rowsOf(
  { source, evidence }: Observed['sources'][number],
  own: string | undefined,
  now: number,
  remembered: Completed,
): { rows: Row[]; completed: Completed } {
  const about = (verdict: Verdict, name = ''): Row =>
    rowOf({ object: subjectOf(source, own, name), verdict });
  if (evidence.is === 'disabled') return { rows: [], completed: remembered };
  if (evidence.is !== 'read' && evidence.is !== 'listed' && evidence.is !== 'not-installed') {
    const { is, reason, message } = evidence;
    const outlook = is === 'unreadable' && reason !== 'Disconnected' ? 'hopeless' : undefined;
    const row = about({ faults: [{ type: 'Available', reason, message, unknown: true }], outlook });
    return { rows: [row], completed: remembered };
  }
  const { matches, shortage, completed } = censusOf(source, evidence, remembered);
  const rows = matches.map(({ object, verdict }) =>
    rowOf({ object, verdict: { ...verdict, faults: faultsAt(now, source, verdict) } }),
  );
  for (const name of shortage?.names ?? []) {
    const meant = evidence.is === 'read' ? evidence.nearMisses?.get(name) : undefined;
    rows.push(about({ faults: missing(`does not exist${didYouMean(meant)}`) }, name));
  }
  if (shortage && !shortage.names) {
    const outlook = shortage.isMistake ? 'hopeless' : undefined;
    rows.push(about({ faults: missing(shortage.message), outlook }));
  }
  return { rows, completed };
}

function subjectOf(source: SourceSpec, own: string | undefined, name: string): Reference {
  if (source.release) return referenceTo(source.release, own);
  const { apiVersion = '', kind = '', namespaces = [] } = source;
  const namespace = own ?? (namespaces.length === 1 ? namespaces[0] : undefined);
  return { apiVersion, kind, metadata: { namespace, name } };
}

/** The rows that keep the whole from being ready, the worst first. */
export function culprits(rows: readonly Row[]): Row[] {
  const rank = ({ ready, outlook }: Row): number => (ready === 'Unknown' ? 2 : outlook ? 0 : 1);
  return rows
    .filter(({ ready, isInformational }) => ready !== 'True' && !isInformational)
    .toSorted((a, b) => rank(a) - rank(b));
}

/** A known problem outranks Unknown, and Unknown outranks well. */
export function readyOf(rows: readonly Row[]): ConditionStatus {
  return culprits(rows)[0]?.ready ?? 'True';
}

/**
 * A failure that will not mend by itself. A container may crash until another part is up, so its
 * first few restarts count only once nothing else is on its way.
 */
export function lastingFailure(rows: readonly Row[]): Row | undefined {
  const all = culprits(rows);
  const allCrash = all.every(({ reason }) => reason === 'CrashLoopBackOff');
  return all.find(({ outlook }) => outlook === 'hopeless' || (outlook === 'doubtful' && allCrash));
}

/** The row of an aggregate that has these rows. */
export function summaryOf(object: Reference, rows: readonly Row[]): Row {
  const [worst] = culprits(rows);
  if (!worst) return rowOf({ object, verdict: { faults: [] } });
  const outlook = lastingFailure(rows)?.outlook;
  return { ...worst, object, message: `${nameOf(worst.object)}: ${worst.message}`, outlook };
}
