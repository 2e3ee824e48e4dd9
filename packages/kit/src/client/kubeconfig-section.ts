import { dirname, resolve } from 'node:path';
import { isList, isRecord, textAt, valueAt, type JsonObject } from '../api/json.ts';
import { readCredentialFile } from './credentials.ts';
import { CredentialsError } from './errors.ts';

/** The file that a section is in. */
interface Source {
  readonly path: string;
  /** What pasting has left in it. That matters only in a part that is in use. */
  readonly mistake?: string | undefined;
}

// kubectl reads YAML 1.1, which has more words for true and false.
const [YES, NO] = [/^(y|yes|on)$/i, /^(n|no|off)$/i];

/** A part of a kubeconfig. Its readers check each value, and name a bad one without quoting it. */
export class Section {
  readonly #fields: JsonObject;
  readonly #source: Source;
  readonly #label: string;

  constructor(fields: unknown, source: Source, label: string) {
    this.#source = source;
    this.#label = label;
    const present = fields ?? {};
    if (!isRecord(present)) throw this.error('must be a mapping');
    this.#fields = present;
  }

  /** The names of its fields. */
  get fields(): string[] {
    return Object.keys(this.#fields);
  }

  /** An ending for an error's message, if the file has a mistake that may be the cause. */
  get hint(): string {
    return this.#source.mistake ? `. There is a ${this.#source.mistake}` : '';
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
    if (isText(value) && (YES.test(value) || NO.test(value))) return YES.test(value);
    throw this.error(`needs true or false for "${name}"`);
  }

  /** A file name, which is relative to the kubeconfig that gives it. */
  path(name: string): string | undefined {
    const value = this.text(name);
    return value && resolve(dirname(this.#source.path), value);
  }

  /** The contents of the file that a field names. */
  async file(name: string): Promise<string | undefined> {
    const path = this.path(name);
    const what = `the file in "${name}" of ${this.#label} in the kubeconfig ${this.#source.path}`;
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
      : new Section(value, this.#source, `${this.#label} ${name}`);
  }

  sections(name: string): Section[] {
    return this.#list(name).map((item) => new Section(item, this.#source, `an entry of ${name}`));
  }

  /** The names of the clusters, users or contexts. */
  names(noun: string): string[] {
    return this.#list(`${noun}s`).flatMap((item) => textAt(item, ['name']) ?? []);
  }

  /** One cluster, user or context. The others are not looked at, so they may be broken. */
  named(noun: string, name: string): Section {
    const [item, twin] = this.#list(`${noun}s`).filter((each) => textAt(each, ['name']) === name);
    const found = new Section(valueAt(item, [noun]), this.#source, `${noun} "${name}"`);
    if (twin) throw found.error('is defined twice');
    if (this.#source.mistake && found.#looksPasted()) throw found.error('cannot be read');
    return found;
  }

  error(problem: string): CredentialsError {
    const { path } = this.#source;
    return new CredentialsError(`In the kubeconfig ${path}, ${this.#label} ${problem}${this.hint}`);
  }

  /** No-break spaces join the word beside them, or move a whole line out of its section. */
  #looksPasted(): boolean {
    const words = Object.entries(this.#fields).flat().filter(isText);
    return words.length === 0 || words.some((word) => /\u00a0|^[‘“]/.test(word));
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
