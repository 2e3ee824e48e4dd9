/** What copying from a web page or a chat leaves, which a parser misreads or cannot name. */
const PASTING_MISTAKES = [
  [/^[ -]*([\w-]+:)?\u00a0/, 'no-break space'],
  [/^```/, 'Markdown fence'],
  [/^[ -]*([\w-]+: +)?[‘“]/, 'curly quote'],
] as const;

/** The first such mistake in YAML text, with its line. It quotes nothing, so leaks no secret. */
export function pastingMistake(yaml: string): string | undefined {
  const lines = yaml.split('\n');
  for (const [mistake, problem] of PASTING_MISTAKES) {
    const index = lines.findIndex((line) => mistake.test(line));
    if (index >= 0) return `${problem} at line ${index + 1}`;
  }
  return undefined;
}
