// A Git repository for Flux and Argo CD to fetch from.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { run } from '@deckhands/charts/vitest';
import { freePort } from '@deckhands/testkit';
import { stringify } from 'yaml';
import { defer } from './lifetime.ts';
import { scratchFolder } from './programs.ts';

const GIT_ENV = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const AUTHOR = ['-c', 'user.name=Scenario', '-c', 'user.email=scenario@example.com'];

/** Paths in a repository, each with the object that its file holds. */
export type Files = Readonly<Record<string, object>>;

/** A repository with the one branch `main`. */
export interface Repository {
  readonly url: string;
  /** Copies a folder in, with its symbolic links, for the next commit. */
  add(folder: string, path: string): void;
  /** Writes these files and commits everything. Gives the commit's id. */
  commit(files?: Files): Promise<string>;
}

/** Serves a new, empty repository on loopback, for reading only. */
export async function serveRepository(): Promise<Repository> {
  const root = scratchFolder();
  const git = (...args: string[]): Promise<string> =>
    run('git', [...AUTHOR, ...args], { cwd: root, env: GIT_ENV });
  await git('init', '--initial-branch=main');

  const port = await freePort();
  const server = createServer((request, response) => {
    answer(root, request, response).catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  defer(() => server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${port}/repository.git`,
    add: (folder, path) =>
      cpSync(folder, join(root, path), { recursive: true, verbatimSymlinks: true }),
    async commit(files = {}) {
      for (const [path, object] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), stringify(object, { version: '1.1' }));
      }
      await git('add', '--all');
      await git('commit', '--message=Change');
      return (await git('rev-parse', 'HEAD')).trim();
    },
  };
}

/** Passes a request to Git's own CGI program. */
async function answer(
  root: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [path = '', query] = (request.url ?? '').split('?');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...GIT_ENV,
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: path.replace('/repository.git', '/.git'),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  request.pipe(backend.stdin).on('error', () => response.destroy());
  const reply = await buffer(backend.stdout);
  const end = reply.indexOf('\r\n\r\n');
  const head = reply.subarray(0, end).toString();
  const status = Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200);
  const type = /^Content-Type: (.+)/m.exec(head)?.[1] ?? 'text/plain';
  response.writeHead(status, { 'content-type': type }).end(reply.subarray(end + 4));
}
