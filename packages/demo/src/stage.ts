import { join } from 'node:path';
import {
  startProcess,
  waitFor,
  type Cluster,
  type Moto,
  type TestProcess,
} from '@deckhands/testkit';
import * as z from 'zod';
import { print, table } from './screen.ts';

/** One operator's core job, as a story that fails if the operator does not play its part. */
export interface Scene {
  readonly operator: string;
  readonly title: string;
  readonly flags?: readonly string[];
  play(stage: Stage): Promise<void>;
}

/** A scene, and what plays it. */
export interface Part {
  readonly scene: Scene;
  /** The operator, or a process that prints its log. */
  readonly operator: TestProcess;
  /** The folder of the scene's files. */
  readonly files: string;
}

/** The path of an operator's bundle. */
export function bundleOf(operator: string): string {
  return join('apps', operator, 'dist', 'main.js');
}

const Conditioned = z.object({
  status: z.object({
    conditions: z.array(
      z.object({
        type: z.string(),
        status: z.string(),
        reason: z.string().default(''),
        message: z.string().default(''),
      }),
    ),
  }),
});

/** What a scene can do. Every step is printed, with what the API server really answered. */
export class Stage {
  readonly cluster: Cluster;
  readonly aws: Moto;
  readonly #part: Part;

  constructor(part: Part, cluster: Cluster, aws: Moto) {
    this.cluster = cluster;
    this.aws = aws;
    this.#part = part;
  }

  /** The path of one of this scene's files. */
  file(name: string): string {
    return join(this.#part.files, name);
  }

  say(text: string): void {
    print(`\n${text}`, 1, 'cyan');
  }

  /** Shows something that was done or seen by other means than kubectl. */
  show(heading: string, output: string): void {
    print(heading, 1, 'dim');
    print(output, 2);
  }

  /** Runs kubectl. `command` is split at spaces. */
  async kubectl(command: string, input?: string): Promise<string> {
    const output = await this.cluster.kubectl(command.split(' '), { input });
    this.show(`$ kubectl ${command}`, output);
    return output;
  }

  /** Waits until `kubectl get` prints exactly these rows under these columns, and shows them. */
  async expectRows(
    what: string,
    columns: Record<string, string>,
    rows: readonly string[],
  ): Promise<void> {
    const format = Object.entries(columns).map(([heading, path]) => `${heading}:${path}`);
    await this.#expect(what, rows, async () => {
      const shown = await this.cluster.kubectl([
        'get',
        ...what.split(' '),
        `--output=custom-columns=${format.join()}`,
      ]);
      const seen = shown
        .trim()
        .split('\n')
        .slice(1)
        .map((line) => line.replaceAll(/\s+/g, ' '));
      return {
        shown: seen.length > 0 ? shown : 'There is none.',
        isRight: seen.join('\n') === rows.join('\n'),
      };
    });
  }

  /** Waits until an object has conditions that begin so, as in `Ready True AsExpected`. */
  async expectConditions(what: string, ...wanted: string[]): Promise<void> {
    await this.#expect(what, wanted, async () => {
      const json = await this.cluster.kubectl(['get', ...what.split(' '), '--output=json']);
      const { conditions } = Conditioned.parse(JSON.parse(json)).status;
      const rows = conditions.map(({ type, status, reason, message }) => [
        type,
        status,
        reason,
        message,
      ]);
      return {
        shown: table([['CONDITION', 'STATUS', 'REASON', 'MESSAGE'], ...rows]),
        isRight: wanted.every((start) => rows.some((row) => row.join(' ').startsWith(start))),
      };
    });
  }

  /** Waits until `kubectl get` prints something that matches, and shows it. */
  async expectOutput(what: string, pattern: RegExp): Promise<void> {
    await this.#expect(what, [String(pattern)], async () => {
      const shown = await this.cluster.kubectl(['get', ...what.split(' ')]);
      return { shown, isRight: pattern.test(shown) };
    });
  }

  /** Runs a command of the operator's, as from a laptop, and shows it. It is split at spaces. */
  async expectCommand(command: string, code: number, pattern: RegExp): Promise<void> {
    const { operator } = this.#part.scene;
    const child = startProcess(process.execPath, [bundleOf(operator), ...command.split(' ')], {
      env: { KUBECONFIG: this.cluster.kubeconfig },
    });
    const exit = await child.exited;
    this.show(`$ ${operator} ${command}`, child.output);
    if (exit.code !== code || !pattern.test(child.stdout)) {
      throw new Error(
        `It ended with ${exit.code}, and should end with ${code} and print ${pattern}`,
      );
    }
  }

  /** Waits until the operator logs a line that matches, and shows it. */
  async expectLog(pattern: RegExp): Promise<void> {
    const [line = ''] = await this.#part.operator.waitForOutput(
      new RegExp(`^.*${pattern.source}.*$`, 'm'),
    );
    this.show(`${this.#part.scene.operator} logs`, line);
  }

  async #expect(
    what: string,
    wanted: readonly string[],
    look: () => Promise<{ shown: string; isRight: boolean }>,
  ): Promise<void> {
    const { shown } = await waitFor(`${what} to show ${wanted.join('; ')}`, async () => {
      const answer = await look();
      if (!answer.isRight) throw new Error(`it shows\n${answer.shown}`);
      return answer;
    });
    this.show(`$ kubectl get ${what}`, shown);
  }
}
