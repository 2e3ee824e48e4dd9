import { general } from '../general/index.ts';
import { given, ifReported, type Family } from '../vocabulary.ts';

/** Projects whose kinds configure a proxy or a network, and have a status only if it is turned on. */
export const configuration: Family = {
  groups: [
    '*.istio.io',
    'traefik.io',
    'traefik.containo.us',
    'k8s.cni.cncf.io',
    'crd.projectcalico.org',
  ],
  otherwise: given((it) => it.kind === 'IstioOperator', general, ifReported(general)),
};
