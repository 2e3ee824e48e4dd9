import { entry, isList, isRecord } from './json.ts';
import { compareText, quoted } from './text.ts';

/** An object's labels. */
export type Labels = Readonly<Record<string, string>>;

/** One test of a {@link LabelSelector}. */
export interface LabelRequirement {
  readonly key: string;
  /** `In`, `NotIn`, `Exists` or `DoesNotExist`. */
  readonly operator: string;
  readonly values?: readonly string[] | undefined;
}

/** A Kubernetes label selector. An empty one matches everything. */
export interface LabelSelector {
  readonly matchLabels?: Labels | undefined;
  readonly matchExpressions?: readonly LabelRequirement[] | undefined;
}

/** A selector that has been checked. */
export interface CompiledSelector {
  /** The form that the API server takes. Equal selectors have equal text. */
  readonly text: string;
  readonly matches: (labels: Labels | undefined) => boolean;
}

/** A selector that the API server would refuse. */
export class InvalidSelector extends Error {
  override readonly name = 'InvalidSelector';
}

const NAME = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const DNS_LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

/** A label, annotation or finalizer name: an optional DNS prefix and up to 63 characters. */
export const QUALIFIED_NAME: RegExp = new RegExp(`^(${DNS_LABEL}(\\.${DNS_LABEL})*/)?${NAME}$`);

/** A label's value, which may be empty. */
export const LABEL_VALUE: RegExp = new RegExp(`^(${NAME})?$`);

/** Checks a selector and prepares it for matching. Throws {@link InvalidSelector}. */
export function compileSelector(selector: LabelSelector = {}): CompiledSelector {
  const tests = requirementsOf(selector).map(compileRequirement);
  const texts = [...new Set(tests.map((test) => test.text))].toSorted(compareText);
  return {
    text: texts.join(','),
    matches: (labels) => tests.every((test) => test.matches(labels)),
  };
}

/** Selectors also come from other people's objects, and a misread one would select too much. */
function requirementsOf(selector: unknown): unknown[] {
  if (!isRecord(selector)) throw new InvalidSelector('A selector must be an object');
  const stray = Object.keys(selector).find(
    (field) => field !== 'matchLabels' && field !== 'matchExpressions',
  );
  if (stray !== undefined) {
    throw new InvalidSelector(`A selector has no field ${quoted(stray)}; use matchLabels`);
  }
  // Go writes an empty map or list as null.
  const [labels, expressions] = [selector.matchLabels ?? {}, selector.matchExpressions ?? []];
  if (!isRecord(labels)) throw new InvalidSelector('matchLabels must be a map');
  if (!isList(expressions)) throw new InvalidSelector('matchExpressions must be a list');
  return [
    ...Object.entries(labels).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...expressions,
  ];
}

function compileRequirement(requirement: unknown): CompiledSelector {
  const { key, operator, values: given } = isRecord(requirement) ? requirement : {};
  if (typeof key !== 'string' || typeof operator !== 'string') {
    throw new InvalidSelector('Each of matchExpressions needs text for its key and operator');
  }
  if (key.indexOf('/') > 253 || !QUALIFIED_NAME.test(key)) {
    throw new InvalidSelector(`${quoted(key)} is not a valid label key`);
  }
  const values = given ?? [];
  if (!isList(values)) throw new InvalidSelector(`The values for "${key}" must be a list`);
  if (!values.every((value) => typeof value === 'string')) {
    throw new InvalidSelector(`A value for the label "${key}" is not text; put it in quotes`);
  }
  if (operator === 'Exists' || operator === 'DoesNotExist') {
    if (values.length > 0) throw new InvalidSelector(`${operator} on "${key}" takes no values`);
    const wanted = operator === 'Exists';
    return {
      text: wanted ? key : `!${key}`,
      matches: (labels) => (entry(labels, key) !== undefined) === wanted,
    };
  }
  if (operator !== 'In' && operator !== 'NotIn') {
    throw new InvalidSelector(
      `${quoted(operator)} on "${key}" is not an operator: use In, NotIn, Exists or DoesNotExist`,
    );
  }
  if (values.length === 0) throw new InvalidSelector(`${operator} on "${key}" needs values`);
  const invalid = values.find((value) => !LABEL_VALUE.test(value));
  if (invalid !== undefined) {
    throw new InvalidSelector(`${quoted(invalid)} is not a valid value for the label "${key}"`);
  }
  const allowed = new Set<string | undefined>(values);
  const sorted = [...new Set(values)].toSorted(compareText);
  return {
    text: `${key} ${operator.toLowerCase()} (${sorted.join(',')})`,
    matches: (labels) => allowed.has(entry(labels, key)) === (operator === 'In'),
  };
}
