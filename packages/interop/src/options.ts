const SUFFIX = '.test.ts';

/** Turns `[NAME...] [VITEST FLAGS...]` into vitest's arguments, given the scenarios' folder's files. */
export function vitestArguments(args: readonly string[], files: readonly string[]): string[] {
  const known = files.flatMap((file) => (file.endsWith(SUFFIX) ? file.replace(SUFFIX, '') : []));
  const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
  const names = firstFlag < 0 ? args : args.slice(0, firstFlag);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new Error(`There is no scenario ${unknown}. Choose from ${known.join(', ')}.`);
  }
  return [...names.map((name) => name + SUFFIX), ...args.slice(names.length)];
}
