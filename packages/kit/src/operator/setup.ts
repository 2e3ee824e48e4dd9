// From an operator's options and settings to its controllers.
import type { Controller } from '../controller/definition.ts';
import { flagValues } from './flags.ts';
import type { CommonSettings, Flags, OperatorOptions } from './options.ts';
import { checkScope } from './program.ts';

/** Checks the settings, and gives the controllers that they lead to. */
export async function controllersOf<F extends Flags>(
  options: OperatorOptions<F>,
  settings: CommonSettings<F>,
): Promise<readonly Controller[]> {
  checkScope(options, settings);
  const { controllers } = options;
  const { namespaces } = settings;
  const flags = flagValues(options.flags, settings.flags);

  const chosen =
    typeof controllers === 'function' ? await controllers({ flags, namespaces }) : controllers;
  const twin = chosen.find(
    (each, index) => chosen.findIndex((other) => other.name === each.name) < index,
  );
  if (twin) throw new Error(`Two controllers are called "${twin.name}"; give one a name`);
  return chosen;
}
