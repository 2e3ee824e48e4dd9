// Users at work, while faults come and go.
import { ApiError, EditConflict, KindNotServed, messageOf, TransportError } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import type { Bystander } from './bystander.ts';
import { ADMINISTRATION_FAULTS } from './faults/administration.ts';
import type { Deck, Fault } from './faults/fault.ts';
import { REQUEST_FAULTS, WATCH_FAULTS } from './faults/network.ts';
import { PARTING_FAULTS } from './faults/parting.ts';
import { LEADER_FAULTS, SERVER_FAULTS } from './faults/processes.ts';
import { insist } from './insist.ts';
import type { Random } from './random.ts';
import type { Rig } from './rig.ts';
import type { Play, Trick } from './scenario.ts';
import { converge } from './settle.ts';

const SHORTEST_STORM_MS = 8000;

/** Plays each of the scenario's ambushes on a settled operator, and returns their names. */
export async function ambush(rig: Rig): Promise<string[]> {
  const played: string[] = [];
  for (const [name, play] of Object.entries(deckOf(rig.play.ambushes))) {
    rig.note(`AMBUSH: ${name}`);
    if ((await play(rig, rig.random.fork(name))) !== false) played.push(`ambush: ${name}`);
    await converge(rig);
  }
  return played;
}

/** Plays a seed's faults and actions, and returns the names of those that had an effect. */
export async function storm(rig: Rig, bystander: Bystander): Promise<string[]> {
  const played: string[] = [];
  const over = new AbortController();

  const strike = async (lane: readonly [string, Fault][], random: Random): Promise<void> => {
    for (const [name, fault] of lane) {
      await pause(random.between(200, 2500 / lane.length));
      rig.note(`FAULT begins: ${name}`);
      if ((await fault(rig, random.fork(name))) !== false) played.push(`fault: ${name}`);
      rig.note(`FAULT ends: ${name}`);
    }
  };
  const repeat = async (work: () => Promise<unknown>, random: Random): Promise<void> => {
    while (!over.signal.aborted) {
      await work().catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        rig.note(`Refused: ${messageOf(error)}`);
      });
      // Mostly in bursts, since races need changes that follow each other closely.
      await pause(random.chance(0.5) ? random.between(0, 20) : random.between(50, 300));
    }
  };

  const choices = rig.random.fork('actions');
  const act = async (): Promise<void> => {
    const [name, action] = choices.pick(Object.entries(rig.play.actions)) ?? [];
    rig.note(`Action: ${name}`);
    await action?.();
    played.push(`action: ${name}`);
  };
  const faults = lanesOf(rig).map((lane, index) => strike(lane, rig.random.fork(`lane ${index}`)));
  const results = await Promise.allSettled([
    Promise.allSettled([...faults, pause(SHORTEST_STORM_MS)]).then(() => over.abort()),
    ...faults,
    repeat(act, choices),
    repeat(() => bystander.withdraw().then(() => bystander.mark()), rig.random.fork('pace')),
  ]);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  return played;
}

/** Has the users finish under one more fault, and returns its name. */
export async function finish(rig: Rig, backup: string): Promise<string> {
  const [name, fault] = rig.random.fork('parting').pick(Object.entries(PARTING_FAULTS)) ?? [];
  rig.note(`FAULT: ${name}`);
  await fault?.(rig, () => insist('the users to finish', rig.play.finish), backup);
  return `fault: ${name}`;
}

/** Faults in one lane follow each other, and the lanes run side by side. */
function lanesOf({ random: root, play }: Rig): [string, Fault][][] {
  const random = root.fork('faults');
  const draw = (count: number, deck: Deck): [string, Fault][] =>
    random.shuffled(Object.entries(deck)).slice(0, count);
  return [
    // The server's come last, since the other faults have nothing to hit while it is down.
    [...draw(1, LEADER_FAULTS), ...draw(random.between(0, 1), SERVER_FAULTS)],
    draw(2, WATCH_FAULTS),
    draw(2, REQUEST_FAULTS),
    draw(2, ADMINISTRATION_FAULTS),
    draw(2, deckOf(play.faults)),
  ];
}

function deckOf(tricks: Play['faults'] = {}): Deck {
  const asFault =
    (trick: Trick): Fault =>
    ({ replicas }, random) =>
      trick(
        random,
        replicas.map(({ proxy }) => proxy),
      );
  return Object.fromEntries(Object.entries(tricks).map(([name, trick]) => [name, asFault(trick)]));
}

function isRefusal(error: unknown): boolean {
  return [ApiError, TransportError, KindNotServed, EditConflict].some(
    (type) => error instanceof type,
  );
}
