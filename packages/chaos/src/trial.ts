import { messageOf } from '@deckhands/kit';
import { Bystander } from './bystander.ts';
import { misconductIn } from './conduct.ts';
import { stepsOf } from './history/steps.ts';
import { insist } from './insist.ts';
import { Random } from './random.ts';
import { startRig, type Rig, type Subject } from './rig.ts';
import type { Invariant, Step } from './scenario.ts';
import { converge, requireRest } from './settle.ts';
import { ambush, finish, storm } from './storm.ts';
import { transcriptOf, type Line } from './transcript.ts';

/** How one seed went. */
export interface Trial {
  /** Each broken invariant, with where it broke. */
  readonly violations: readonly string[];
  /** A name for each fault and action that took effect, and each time that an invariant held. */
  readonly exercised: readonly string[];
  /** From the last fault until everything was right. */
  readonly convergenceMs: number | undefined;
  readonly transcript: string;
}

/** Runs one seed on a control plane of its own. The seed fixes the choices, but not their timing. */
export async function runTrial(subject: Subject, seed: number): Promise<Trial> {
  const notes: Line[] = [];
  const cleanUps: (() => unknown)[] = [];
  try {
    const rig = await startRig(subject, {
      random: new Random(`${subject.operator} ${seed}`),
      note: (text) => void notes.push({ at: performance.now(), text }),
      defer: (cleanUp) => void cleanUps.push(cleanUp),
    });
    const bystander = new Bystander(rig, rig.random.fork('bystander'));
    const course = await runCourse(rig, bystander);

    const { replicas, history, play } = rig;
    await history.caughtUp();
    const steps = stepsOf(
      history.changes,
      replicas.flatMap(({ proxy }) => proxy.requests).toSorted((a, b) => a.arrivedAt - b.arrivedAt),
      replicas.flatMap(({ freezes }) => freezes),
      history.restores,
    );
    const { broken, held } = judge(steps, {
      ...play.invariants,
      "no other writer's condition, finalizer or annotation is lost": bystander.invariant,
    });
    return {
      violations: [...broken, ...misconductIn(rig), ...course.failures],
      exercised: [...course.played, ...held],
      convergenceMs: course.convergenceMs,
      transcript: transcriptOf(notes, steps, replicas),
    };
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}

interface Course {
  readonly played: string[];
  convergenceMs?: number;
  readonly failures: string[];
}

async function runCourse(rig: Rig, bystander: Bystander): Promise<Course> {
  const course: Course = { played: [], failures: [] };
  try {
    await converge(rig);
    course.played.push(...(await ambush(rig)));
    // In the storm, a backup could hold a right or a CRD that was only meant to be gone for a moment.
    const backup = await rig.cluster.snapshotEtcd();
    course.played.push(...(await storm(rig, bystander)));
    await insist('the other writer to finish', () => bystander.withdraw(Infinity));
    course.played.push(await finish(rig, backup));
    rig.note('The faults have stopped');
    course.convergenceMs = await converge(rig);
    await requireRest(rig);
  } catch (error) {
    course.failures.push(messageOf(error));
  }
  return course;
}

function judge(
  steps: readonly Step[],
  invariants: Readonly<Record<string, Invariant>>,
): Record<'broken' | 'held', string[]> {
  const broken: string[] = [];
  const held: string[] = [];
  for (const step of steps) {
    for (const [name, invariant] of Object.entries(invariants)) {
      const verdict = invariant(step);
      if (verdict === true) held.push(`held: ${name}`);
      else if (verdict)
        broken.push(`${name}: at #${step.object.metadata.resourceVersion}, ${verdict}`);
    }
  }
  return { broken, held };
}
