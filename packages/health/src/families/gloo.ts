import { degraded, down, undecided, well } from '../fault.ts';
import { isRecord } from '../subject.ts';
import { forEachOfSome, onceReported, phase, type Family, type Rule } from '../vocabulary.ts';

/** Older versions write a state as its number in the protobuf enum. */
const STATES = ['Pending', 'Accepted', 'Rejected', 'Warning'];

const report: Rule = (it) => {
  const state = it.text('status.state') ?? STATES[it.count('state')];
  const rule = phase('state', {
    Pending: undecided,
    Accepted: well,
    Rejected: down,
    Warning: degraded,
  });
  return rule(it.within({ state, message: it.at('status.reason') }));
};

/** Each installation reports under the name of its namespace. */
const reports: Rule = (it) => {
  const byNamespace = it.at('status.statuses');
  const statuses = isRecord(byNamespace) ? Object.values(byNamespace) : [it.at('status')];
  return forEachOfSome('statuses', report)(it.within({ statuses }));
};

/** Gloo Edge. */
export const gloo: Family = {
  groups: ['gateway.solo.io', 'gloo.solo.io', 'enterprise.gloo.solo.io'],
  otherwise: onceReported(reports),
};
