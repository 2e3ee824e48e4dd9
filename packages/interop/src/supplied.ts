// What the user supplies in the folder REAL_CONTROLLERS, which has a folder for each project.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { objectsIn, type KubeObject } from './objects.ts';

/** The path of a project's program, file or folder. It is an error if that is missing. */
export function supplied(project: string, name: string): string {
  const { REAL_CONTROLLERS: folder, INIT_CWD: caller = '.' } = process.env;
  const help = 'docs/interop.md lists what the folder must hold.';
  if (!folder) throw new Error(`Set REAL_CONTROLLERS to a folder with ${project}/${name}. ${help}`);
  const path = resolve(caller, folder, project, name);
  if (!existsSync(path)) {
    throw new Error(`REAL_CONTROLLERS lacks ${project}/${name}: there is no ${path}. ${help}`);
  }
  return path;
}

/** The objects in a project's YAML file, or in each YAML file of its folder. */
export function suppliedObjects(project: string, name: string): KubeObject[] {
  const path = supplied(project, name);
  const files = statSync(path).isDirectory()
    ? readdirSync(path).flatMap((file) => (/\.ya?ml$/.test(file) ? join(path, file) : []))
    : [path];
  const objects = files.flatMap((file) => objectsIn(readFileSync(file, 'utf8')));
  if (objects.length === 0) throw new Error(`${path} holds no Kubernetes object.`);
  return objects;
}
