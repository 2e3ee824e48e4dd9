/** A label, with branches below it. */
export interface Tree<Label = string> {
  readonly label: Label;
  readonly children?: readonly Tree<Label>[];
}

/** A tree as lines, with its branches drawn. */
export function treeLines<Label = string>(
  { label, children = [] }: Tree<Label>,
  draw: (label: Label) => string = String,
): string[] {
  const branches = children.flatMap((child, index) => {
    const [first, rest] = index === children.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return treeLines(child, draw).map((line, at) => (at === 0 ? first : rest) + line);
  });
  return [draw(label), ...branches];
}
