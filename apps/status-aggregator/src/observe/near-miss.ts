import type { Reference } from '@deckhands/kit';

/** The names of objects. */
export function namesOf(objects: readonly Reference[]): string[] {
  return objects.map(({ metadata }) => metadata.name);
}

/** What a read gives, or nothing if it fails or has yet to sync. No verdict waits for a hint. */
export async function candidates<T>(read: () => T[] | Promise<T[]>): Promise<T[]> {
  try {
    return await read();
  } catch {
    return [];
  }
}

/** The first name that is one slip from what was typed, whatever the case. */
export function nearMiss(typed: string, names: readonly string[]): string | undefined {
  return names.find(
    (name) => name !== typed && isOneSlipFrom(name.toLowerCase(), typed.toLowerCase()),
  );
}

/** The end of a message about something that was not found. */
export function didYouMean(meant: string | undefined): string {
  return meant === undefined ? '' : `; did you mean ${meant}?`;
}

/** Whether a letter was added, dropped or changed, or two neighbours were swapped. */
function isOneSlipFrom(right: string, typed: string): boolean {
  let same = 0;
  while (same < right.length && right[same] === typed[same]) same += 1;
  const [a, b] = [right.slice(same), typed.slice(same)];
  const swapped = b.charAt(1) + b.charAt(0) + b.slice(2);
  return a === b.slice(1) || a.slice(1) === b || a.slice(1) === b.slice(1) || a === swapped;
}
