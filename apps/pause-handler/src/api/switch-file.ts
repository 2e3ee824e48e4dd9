// The switches that an administrator adds with --switches.
import { readFile } from 'node:fs/promises';
import { messageOf, parse, qualifiedName } from '@deckhands/kit';
import { kindText, pastingMistake } from '@deckhands/kit/internal';
import * as yaml from 'yaml';
import * as z from 'zod';
import { scalar } from './record.ts';
import { annotationPath, awaitCondition, BUILT_IN, type Switch } from './switches.ts';

const specPath = z
  .string()
  .regex(/^spec(\.[\w-]+)+$/, 'must be a path below spec, such as spec.paused');

const extraSwitch = z
  .strictObject({
    group: z
      .string()
      .regex(/^(\*\.)?[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/, 'must be an API group, with no version'),
    // Required, so that a forgotten line cannot open a whole group to policies' authors.
    kind: z.string().regex(/^(\*|[A-Z][A-Za-z0-9]*)$/, 'must be a kind such as Database, or "*"'),
    annotation: qualifiedName
      .refine((key) => !key.startsWith('deckhands.dev/pause-'), "is pause-handler's own")
      .optional(),
    field: specPath.optional(),
    list: specPath.optional(),
    value: scalar,
    acknowledgedBy: z
      .strictObject({
        type: z.string().min(1),
        status: z.enum(['True', 'False'], 'must be "True" or "False", in quotes').optional(),
        reason: z.string().min(1).optional(),
      })
      .optional(),
  })
  .refine(
    ({ annotation, field, list }) => [annotation, field, list].filter(Boolean).length === 1,
    'needs exactly one of annotation, field and list',
  )
  .refine(({ annotation, value }) => !annotation || typeof value === 'string', {
    path: ['value'],
    message: 'an annotation holds text, so put the value in quotes',
  });

const switchFile = z.strictObject(
  { switches: z.array(extraSwitch).max(1000) },
  {
    error: ({ code }) =>
      code === 'invalid_type' ? 'must be a YAML map with the key switches' : undefined,
  },
);

function contentOf(given: string): unknown {
  const text = given.replaceAll(/\r\n?/g, '\n');
  const mistake = pastingMistake(text);
  if (mistake) throw new Error(mistake);
  // Kubernetes and Helm read YAML 1.1, where `yes` is true.
  const document = yaml.parseDocument(text, { version: '1.1' });
  const [problem] = [...document.errors, ...document.warnings];
  // The message's later lines quote the file, which might be some other, secret one.
  if (problem) throw new Error(problem.message.replace(/:?\n.*/s, ''));
  return document.toJS();
}

/** The switches in a file's text, with those for one kind before those for a whole group. */
export function parseSwitches(text: string): Switch[] {
  const { switches } = parse(switchFile, contentOf(text), 'file');
  const names = switches.map(kindText);
  const twin = names.find((name, index) => names.indexOf(name) < index);
  if (twin) throw new Error(`${twin} has two switches`);

  return switches
    .toSorted((a, b) => Number(a.kind === '*') - Number(b.kind === '*'))
    .map(({ group, kind, annotation, field, list, value, acknowledgedBy: condition }) => ({
      groups: [group],
      kinds: kind === '*' ? undefined : [kind],
      path: annotation ? annotationPath(annotation) : (field ?? list ?? '').split('.'),
      value,
      mode: list ? 'entry' : 'equals',
      awaited: condition && awaitCondition(condition.type, condition.status, condition.reason),
    }));
}

/** The whole table: the file's switches, if there is a file, and then the built-in ones. */
export async function loadSwitches(file: string | undefined): Promise<readonly Switch[]> {
  if (file === undefined) return BUILT_IN;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
    return [...parseSwitches(text), ...BUILT_IN];
  } catch (cause) {
    throw new Error(`Cannot use --switches ${file}: ${messageOf(cause)}`, { cause });
  }
}
