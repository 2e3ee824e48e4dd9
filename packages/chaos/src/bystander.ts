import {
  addFinalizer,
  conditionsOf,
  edit,
  isTerminating,
  kindOf,
  listAt,
  nameOf,
  removeFinalizer,
  setAnnotation,
  setCondition,
  setValueAt,
  textAt,
  type AnyObject,
  type Edit,
} from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import type { Random } from './random.ts';
import type { Rig } from './rig.ts';
import type { Invariant } from './scenario.ts';

const CONDITIONS = ['status', 'conditions'];
const MARK = /^(bystander\.example\.com\/mark|BystanderMark)\d+$/;
// Its finalizers are short-lived, so that they do not stop the scenario's deletions.
const LIFE_MS = { finalizer: 500, annotation: 4000, condition: 4000 };

interface Mark {
  readonly name: string;
  readonly on: AnyObject;
  readonly dueAt: number;
}

/** Another controller, which keeps annotations, finalizers and conditions where the operator writes. */
export class Bystander {
  readonly #rig: Rig;
  readonly #random: Random;
  readonly #standing = new Set<Mark>();
  /** When it first asked for each mark to be removed. */
  readonly #withdrawnAt = new Map<string, number>();
  #count = 0;

  constructor(rig: Rig, random: Random) {
    this.#rig = rig;
    this.#random = random;
  }

  /** Puts a new mark on some object. */
  async mark(): Promise<void> {
    const { play, history } = this.#rig;
    const place = this.#random.pick(play.shared);
    const on = place && this.#random.pick(history.now.list(place.kind));
    if (!on) return;
    const form = this.#random.pick([
      'annotation',
      'finalizer',
      place.conditions ? 'condition' : 'annotation',
    ] as const);
    const name = `${form === 'condition' ? 'BystanderMark' : 'bystander.example.com/mark'}${++this.#count}`;
    this.#standing.add({ name, on, dueAt: performance.now() + LIFE_MS[form] });
    await this.#edit(on, (draft) => {
      if (form === 'annotation') setAnnotation(draft, name, 'kept');
      else if (form === 'condition') {
        const [added] = setCondition([], {
          type: name,
          status: true,
          reason: 'Kept',
          message: name,
        });
        setValueAt(draft, CONDITIONS, [...listAt(draft, CONDITIONS), added]);
      } else if (!isTerminating(draft)) addFinalizer(draft, name);
    });
  }

  /** Removes the marks that are due by a time. */
  async withdraw(time = performance.now()): Promise<void> {
    for (const mark of this.#standing) {
      const { name, on, dueAt } = mark;
      if (dueAt > time) continue;
      if (!this.#withdrawnAt.has(name)) this.#withdrawnAt.set(name, performance.now());
      await this.#edit(on, (draft) => {
        setAnnotation(draft, name, undefined);
        removeFinalizer(draft, name);
        const conditions = listAt(draft, CONDITIONS);
        const others = conditions.filter((each) => textAt(each, ['type']) !== name);
        if (others.length < conditions.length) setValueAt(draft, CONDITIONS, others);
      });
      this.#standing.delete(mark);
    }
  }

  /** Nothing of this writer's goes or changes, unless it asked for that. */
  readonly invariant: Invariant = ({ type, old, object, at, request }) => {
    const before = marksOn(old);
    if (!request || before.size === 0) return undefined;
    const after = marksOn(object);
    const lost = [...before].filter(([name, value]) => {
      if ((this.#withdrawnAt.get(name) ?? Infinity) <= at) return false;
      return type === 'DELETED' ? value === 'finalizer' : !jsonEqual(after.get(name), value);
    });
    return lost.length === 0 || `${nameOf(object)} lost ${lost.map(([name]) => name).join(', ')}`;
  };

  async #edit(on: AnyObject, change: Edit<AnyObject>): Promise<void> {
    const { user, history } = this.#rig;
    if (history.now.get(kindOf(on), on.metadata)?.metadata.uid !== on.metadata.uid) return;
    const live = await user.get(kindOf(on), on.metadata);
    if (live?.metadata.uid === on.metadata.uid) await edit(user, live, change);
  }
}

function marksOn(object: AnyObject | undefined): Map<string, unknown> {
  const marks: [string, unknown][] = [
    ...Object.entries(object?.metadata.annotations ?? {}),
    ...(object?.metadata.finalizers ?? []).map((name): [string, unknown] => [name, 'finalizer']),
    ...conditionsOf(object).map((condition): [string, unknown] => [condition.type, condition]),
  ];
  return new Map(marks.filter(([name]) => MARK.test(name)));
}
