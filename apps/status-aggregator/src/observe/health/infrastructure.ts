// What workloads stand on: storage, addresses, nodes and APIs.
import { listAt, textAt } from '@deckhands/kit';
import { conditionOf, fault, faultIf, notYet, unreported, type Fault } from './fault.ts';

/** Judges a PersistentVolumeClaim. */
export function claim(object: unknown): Fault[] {
  const phase = textAt(object, ['status', 'phase']);
  if (phase === 'Lost') return [fault('Available', 'ClaimLost', 'has lost its volume')];
  return phase === 'Bound' ? [] : notYet('ClaimPending', 'is not bound');
}

/** Judges a Service. Only a load balancer has anything to show. */
export function service(object: unknown): Fault[] {
  return textAt(object, ['spec', 'type']) === 'LoadBalancer' ? ingress(object) : [];
}

/** Judges an Ingress. */
export function ingress(object: unknown): Fault[] {
  const hasAddress = listAt(object, ['status', 'loadBalancer', 'ingress']).some(
    (entry) => textAt(entry, ['ip']) || textAt(entry, ['hostname']),
  );
  return hasAddress ? [] : notYet('NoAddress', 'has no address');
}

/** Judges a Node. `Ready` is Unknown when the kubelet has gone silent, which is a known failure. */
export function node(object: unknown): Fault[] {
  const ready = conditionOf(object, 'Ready');
  if (!ready) return unreported();
  if (ready.status !== 'True') return [fault('Available', ready.reason, ready.message)];
  return [
    ...faultIf(conditionOf(object, 'NetworkUnavailable'), 'True', 'Available'),
    ...['MemoryPressure', 'DiskPressure', 'PIDPressure'].flatMap((type) =>
      faultIf(conditionOf(object, type), 'True', 'Degraded'),
    ),
  ];
}

/** Judges a CustomResourceDefinition. */
export function definition(object: unknown): Fault[] {
  const names = conditionOf(object, 'NamesAccepted');
  const established = conditionOf(object, 'Established');
  if (established?.status === 'True') return faultIf(names, 'False', 'Degraded');
  if (names?.status === 'False') return faultIf(names, 'False', 'Available');
  if (established?.status === 'False' && established.reason !== 'Installing') {
    return faultIf(established, 'False', 'Available');
  }
  return notYet('Installing', 'is not established');
}
