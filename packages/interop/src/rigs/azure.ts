// Cluster API Provider Azure (CAPZ), with the CRDs of Azure Service Operator (ASO). ASO itself does
// not run, and CAPZ leaves every call to Azure to it while a resource group is not Ready.
import * as z from 'zod';
import { ofKind, type KubeObject } from '../objects.ts';
import { suppliedObjects } from '../supplied.ts';
import { startManagement, type Management } from './cluster-api.ts';

const PROJECT = 'cluster-api-provider-azure';

/** Starts Cluster API and CAPZ. */
export function startAzureManagement(): Promise<Management> {
  const capz = {
    project: PROJECT,
    manifests: 'infrastructure-components.yaml',
    args: ['--debouncing-timer=1s', '--reconciler-requeue=1s'],
    // Should it try to reach Azure after all, it calls a closed loopback port.
    env: { HTTPS_PROXY: 'http://127.0.0.1:1', HTTP_PROXY: 'http://127.0.0.1:1' },
  };
  const crds = ofKind(suppliedObjects(PROJECT, 'aso-crds.yaml'), 'CustomResourceDefinition');
  return startManagement({ providers: [capz], crds: crds.map(withoutConversion) });
}

function withoutConversion(crd: KubeObject): KubeObject {
  return { ...crd, spec: { ...z.looseObject({}).parse(crd.spec), conversion: undefined } };
}
