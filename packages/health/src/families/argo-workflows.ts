import { degraded, down, underway, well } from '../fault.ts';
import { all, each, exists, first, needs, phase, when, type Family } from '../vocabulary.ts';

/** Argo Workflows, and Argo Events. */
export const argoWorkflows: Family = {
  groups: ['argoproj.io'],
  kinds: {
    Workflow: phase('phase', {
      Succeeded: well,
      ...each('Pending Running', underway),
      ...each('Failed Error', down),
    }),
    CronWorkflow: all(when('SpecError', 'True', down), when('SubmissionError', 'True', degraded)),
    ...each('WorkflowTemplate ClusterWorkflowTemplate WorkflowEventBinding', exists),
    ...each('EventBus EventSource Sensor', first(when(/./, 'False', down), needs('Deployed'))),
  },
};
