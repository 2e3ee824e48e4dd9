import { notYet } from '../fault.ts';
import { errorIn, first, flag, given, type Family } from '../vocabulary.ts';

/** The CSI snapshotter. */
export const volumeSnapshots: Family = {
  groups: ['snapshot.storage.k8s.io', 'groupsnapshot.storage.k8s.io'],
  otherwise: given(
    (it) => !it.kind.endsWith('Class'),
    first(errorIn('error.message'), flag('readyToUse', notYet)),
  ),
};
