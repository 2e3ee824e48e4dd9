// Who set a field, as the server has noted in managedFields.
import { listAt, textAt, valueAt } from '@deckhands/kit';
import type { ReadObject } from './object.ts';

/** The operator's name, and so its field manager's. */
export const NAME = 'pause-handler';

/** The field manager of a path, and the time of its last change to the object. */
export function setterOf(
  object: ReadObject,
  path: readonly string[],
): { manager: string | undefined; time: string | undefined } {
  const field = ['fieldsV1', ...path.map((key) => `f:${key}`)];
  const setters = listAt(object, ['metadata', 'managedFields']).filter((each) =>
    valueAt(each, field),
  );
  const setter = setters.find((each) => textAt(each, ['manager']) === NAME) ?? setters[0];
  return { manager: textAt(setter, ['manager']), time: textAt(setter, ['time']) };
}
