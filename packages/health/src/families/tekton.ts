import { underway } from '../fault.ts';
import { each, exists, needs, type Family } from '../vocabulary.ts';

/** Tekton Pipelines. */
export const tekton: Family = {
  groups: ['tekton.dev'],
  kinds: {
    ...each('PipelineRun TaskRun CustomRun', needs('Succeeded', { Unknown: underway })),
    ...each('Pipeline Task StepAction', exists),
  },
};
