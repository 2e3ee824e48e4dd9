import { dirname, resolve } from 'node:path';
import { isList, isRecord, valueAt, type JsonObject } from '../api/json.ts';
import { readCredentialFile } from './credentials.ts';
import { CredentialsError } from './errors.ts';

/** A part of a kubeconfig. Its readers check each value, and name a bad one without quoting it. */
export class Section {
  readonly #fields: JsonObject;
  readonly #file: string;
  readonly #label: string;

  constructor(fields: unknown, file: string, label: string) {
    this.#file = file;
    this.#label = label;
    const present = fields ?? {};
    if (!isRecord(present)) throw this.error('must be a mapping');
    this.#fields = present;
  }

  /** A field as it was written. */
  raw(name: string): unknown {
    return valueAt(this.#fields, [name]) ?? undefined;
  }

  text(name: string): string | undefined {
    const value = this.raw(name);
    if (value === undefined || isText(value)) return value || undefined;
    throw this.error(`needs text for "${name}"; put it in quotes`);
  }

  required(name: string): string {
    const value = this.text(name);
    if (value === undefined) throw this.error(`has no "${name}"`);
    return value;
  }

  flag(name: string): boolean {
    const value = this.raw(name) ?? false;
    if (typeof value === 'boolean') return value;
    throw this.error(`needs true or false for "${name}"`);
  }

  /** A file name, which is relative to the kubeconfig that gives it. */
  path(name: string): string | undefined {
    const value = this.text(name);
    return value && resolve(dirname(this.#file), value);
  }

  /** The contents of the file that a field names. */
  async file(name: string): Promise<string | undefined> {
    const path = this.path(name);
    const what = `the file in "${name}" of ${this.#label} in the kubeconfig ${this.#file}`;
    return path && readCredentialFile(path, what);
  }

  texts(name: string): string[] {
    return this.#list(name).map((item) => {
      if (isText(item)) return item;
      throw this.error(`needs text for each of "${name}"; put them in quotes`);
    });
  }

  section(name: string): Section | undefined {
    const value = this.raw(name);
    return value === undefined
      ? undefined
      : new Section(value, this.#file, `${this.#label} ${name}`);
  }

  sections(name: string): Section[] {
    return this.#list(name).map((item) => new Section(item, this.#file, `an entry of ${name}`));
  }

  /** The clusters, users or contexts, by name. */
  named(noun: string): [string, Section][] {
    return this.sections(`${noun}s`).map((item) => {
      const name = item.required('name');
      return [name, new Section(item.raw(noun), this.#file, `${noun} "${name}"`)];
    });
  }

  error(problem: string): CredentialsError {
    return new CredentialsError(`In the kubeconfig ${this.#file}, ${this.#label} ${problem}`);
  }

  #list(name: string): readonly unknown[] {
    const value = this.raw(name) ?? [];
    if (isList(value)) return value;
    throw this.error(`needs a list for "${name}"`);
  }
}

/** Node refuses a NUL in a path or an argument, with an error that quotes the whole value. */
function isText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0');
}
