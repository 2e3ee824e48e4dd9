import { undecided } from '../fault.ts';
import { general } from '../general/index.ts';
import { given, needs, type Family } from '../vocabulary.ts';

/** Azure Service Operator. Ready is False, with the severity Info, during every change. */
export const azureServiceOperator: Family = {
  groups: ['*.azure.com'],
  otherwise: given(
    (it) => it.condition('Ready')?.severity === 'Info',
    needs('Ready', { False: undecided }),
    // Other Azure projects share these groups. ASO's statuses copy Azure's, whose words mean other things.
    given((it) => it.condition('Ready') !== undefined, needs('Ready'), general),
  ),
};
