// What workloads stand on: storage, addresses, nodes and APIs.
import { degraded, down, notYet, underway, unreported, type Fault } from '../fault.ts';
import { textAt, type Subject } from '../subject.ts';
import { faultIf } from '../vocabulary.ts';

/** Judges a PersistentVolumeClaim. */
export function claim(it: Subject): Fault[] {
  const phase = it.text('status.phase');
  if (phase === 'Lost') return down('ClaimLost', 'has lost its volume');
  if (phase === 'Bound') return [];
  return awaitsConsumer(it)
    ? underway('ClaimPending', 'is not bound, and no volume has been asked for yet')
    : notYet('ClaimPending', 'is not bound');
}

/** Under `WaitForFirstConsumer`, nobody is asked for a volume until a pod needs the claim. */
function awaitsConsumer(it: Subject): boolean {
  const isAskedFor = ['storage-provisioner', 'selected-node'].some(
    (name) => it.annotation(`volume.kubernetes.io/${name}`) !== undefined,
  );
  return (
    it.text('spec.storageClassName') !== undefined && !it.text('spec.volumeName') && !isAskedFor
  );
}

/** Judges a Service. Only a load balancer has anything to show. */
export function service(it: Subject): Fault[] {
  return it.text('spec.type') === 'LoadBalancer' ? ingress(it) : [];
}

/** Judges an Ingress. */
export function ingress(it: Subject): Fault[] {
  const hasAddress = it
    .list('status.loadBalancer.ingress')
    .some((entry) => textAt(entry, 'ip') || textAt(entry, 'hostname'));
  return hasAddress ? [] : notYet('NoAddress', 'has no address');
}

/** Judges a Node. `Ready` is Unknown when the kubelet has gone silent, which is a known failure. */
export function node(it: Subject): Fault[] {
  const ready = it.condition('Ready');
  if (!ready) return unreported();
  if (ready.status !== 'True') return down(ready.reason, ready.message);
  return [
    ...faultIf(it.condition('NetworkUnavailable'), 'True', down),
    ...['MemoryPressure', 'DiskPressure', 'PIDPressure'].flatMap((type) =>
      faultIf(it.condition(type), 'True', degraded),
    ),
  ];
}

/** Judges a CustomResourceDefinition. */
export function definition(it: Subject): Fault[] {
  const names = it.condition('NamesAccepted');
  const established = it.condition('Established');
  if (established?.status === 'True') {
    return [
      ...faultIf(names, 'False', degraded),
      ...faultIf(it.condition('NonStructuralSchema'), 'True', degraded),
      ...faultIf(it.condition('Terminating'), 'True', underway),
    ];
  }
  if (names?.status === 'False') return faultIf(names, 'False', down);
  if (established?.status === 'False' && established.reason !== 'Installing') {
    return faultIf(established, 'False', down);
  }
  return notYet('Installing', 'is not established');
}
