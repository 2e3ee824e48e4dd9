import { down, underway } from '../fault.ts';
import { first, given, needs, when, type Family } from '../vocabulary.ts';

/** The messages that the Operator SDK gives a Running condition. */
const MESSAGES = ['Running reconciliation', 'Awaiting next reconciliation'];

/** Any operator that is built on Ansible, such as Kiali's and AWX's. Running tells of its playbook. */
export const ansible: Family = {
  groups: [],
  recognises: (it) => MESSAGES.includes(it.condition('Running')?.message ?? ''),
  otherwise: first(
    when('Failure', 'True', down),
    given((it) => it.condition('Running')?.reason === 'Running', when('Running', 'True', underway)),
    needs('Running'),
  ),
};
