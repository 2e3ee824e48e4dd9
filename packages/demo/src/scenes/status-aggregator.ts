import type { Scene } from '../stage.ts';

const OPERATOR = 'clusteroperator platform';
const ALL_WELL = [
  'Available True AsExpected',
  'Progressing False AsExpected',
  'Degraded False AsExpected',
  'Upgradeable True AsExpected',
];

export const statusAggregator: Scene = {
  operator: 'status-aggregator',
  title: 'Parts that report only their problems become one ClusterOperator',

  async play(stage) {
    const report = (file: string): Promise<string> =>
      stage.kubectl(`apply --server-side --subresource=status -f ${stage.file(file)}`);

    stage.say('A platform has two parts. Neither has reported yet, and silence is not health.');
    await stage.kubectl(
      `apply -f ${stage.file('1-parts.yaml')} -f ${stage.file('2-aggregate.yaml')}`,
    );
    await stage.expectConditions(OPERATOR, 'Progressing True');

    stage.say(
      '`check` says so from a laptop, given only the manifests. It needs nothing installed.',
    );
    await stage.expectCommand(
      `check -f ${stage.file('1-parts.yaml')}`,
      1,
      /registry +False +NoStatus/,
    );

    stage.say('Both come up. Only now is the version published.');
    await report('3-all-well.status.yaml');
    await stage.expectConditions(OPERATOR, ...ALL_WELL);
    const summary = {
      VERSION: '.status.versions[*].version',
      RELATED: '.status.relatedObjects[*].resource',
    };
    await stage.expectRows(OPERATOR, summary, [
      '1.4.0 clusterstatusaggregates,namespaces,deployments,credentialsrequests',
    ]);

    stage.say('The credentials fail. The platform is still available, and the culprit is named.');
    await report('4-credentials-fail.status.yaml');
    await stage.expectConditions(OPERATOR, 'Available True', 'Degraded True CredentialsFailing');
    await stage.expectCommand('check platform', 1, /registry +False +CredentialsFailing/);

    stage.say('They recover, and a gate on the aggregate passes.');
    await report('5-credentials-recover.status.yaml');
    await stage.expectCommand('check platform --wait=30s', 0, /^Ready: 2 of 2/m);
    await stage.expectConditions(OPERATOR, ...ALL_WELL);
  },
};
