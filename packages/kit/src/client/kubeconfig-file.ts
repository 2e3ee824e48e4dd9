// Reads kubeconfig files, and merges them as kubectl does: the first to name something wins.
import { listed } from '../api/text.ts';
import { pastingMistake } from '../api/yaml-text.ts';
import { readCredentialFile, shownPath } from './credentials.ts';
import { CredentialsError } from './errors.ts';
import { Section } from './kubeconfig-section.ts';

/** One context, with the cluster and user that it names. */
export interface KubeconfigContext {
  readonly cluster: Section;
  readonly user: Section;
  readonly namespace: string;
}

/** Reads a context from kubeconfig files. With no name, the current context is used. */
export async function readContext(
  files: readonly string[],
  name: string | undefined,
): Promise<KubeconfigContext> {
  const roots = (await Promise.all(files.map(readKubeconfig))).filter((root) => root !== undefined);
  const where = `The kubeconfig ${files.join(', ')}`;
  if (roots.length === 0) throw new CredentialsError(`${where} is empty`);
  const find = (noun: string, wanted: string): Section => {
    for (const root of roots) {
      const [found, twin] = root.named(noun).filter(([entryName]) => entryName === wanted);
      if (twin) throw twin[1].error('is defined twice');
      if (found) return found[1];
    }
    const names = roots.flatMap((root) => root.named(noun)).map(([entryName]) => entryName);
    const known = listed(names) || 'none';
    throw new CredentialsError(`${where} has no ${noun} "${wanted}". Its ${noun}s: ${known}`);
  };

  const chosen = name ?? roots.map((root) => root.text('current-context')).find(Boolean);
  if (chosen === undefined) {
    throw new CredentialsError(`${where} has no current-context; name a context`);
  }
  const context = find('context', chosen);
  const userName = context.text('user');
  return {
    cluster: find('cluster', context.required('cluster')),
    user: userName ? find('user', userName) : new Section({}, '', 'the anonymous user'),
    namespace: context.text('namespace') ?? 'default',
  };
}

/** `undefined` if the file is empty. */
async function readKubeconfig(file: string): Promise<Section | undefined> {
  // Loaded on demand, because an operator in a pod has no kubeconfig.
  const { parseAllDocuments } = await import('yaml');
  const source = await readCredentialFile(file, `the kubeconfig ${shownPath(file)}`);
  // The parser's own errors and warnings would quote the line, which may hold a token.
  const invalid = (problem: string): CredentialsError =>
    new CredentialsError(`The kubeconfig ${file} is not valid YAML: ${problem}`);

  const mistake = pastingMistake(source);
  if (mistake) throw invalid(mistake);
  const documents = parseAllDocuments(source, { merge: true, logLevel: 'error' });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    const problem = error.code.toLowerCase().replaceAll('_', ' ');
    throw invalid(`${problem} at line ${error.linePos?.[0].line}`);
  }
  let contents: unknown[];
  try {
    contents = documents.map((document) => document.toJS() as unknown).filter(Boolean);
  } catch {
    throw invalid('bad alias');
  }
  if (contents.length === 0) return undefined;
  if (contents.length === 1) return new Section(contents[0], file, 'the top level');
  throw new CredentialsError(
    `The kubeconfig ${file} holds several YAML documents; list separate files in KUBECONFIG`,
  );
}
