import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConfigMap } from '../api/kinds/index.ts';
import { controller } from '../controller/definition.ts';
import { parseAddress } from './address.ts';
import { parseArguments } from './arguments.ts';
import { runCommandLine } from './command-line.ts';
import { FLAGS } from './usage.ts';

const maps = controller(ConfigMap, { reconcile() {} });
const options = {
  name: 'maps',
  version: '1.2.3',
  flags: { 'extra-file': { value: 'FILE', description: 'More.' }, loud: { description: 'Shout.' } },
  controllers: [maps],
};
const settingsOf = (line) => parseArguments(line.split(' '), options.flags).settings;

test.each([
  ['--leader-elect', true],
  ['--leader-elect run', true],
  ['--leader-elect=true', true],
  ['--leader-elect=false', false],
  ['--leader-elect false', false],
  ['run', true],
])('%s', (line, leaderElect) => {
  expect(settingsOf(line).leaderElect).toBe(leaderElect);
});

test("namespaces repeat, and an operator's own flags are passed on", () => {
  expect(settingsOf('--namespace a -n b --extra-file x --loud')).toMatchObject({
    namespaces: ['a', 'b'],
    flags: { 'extra-file': 'x', loud: true },
  });
});

test('flags mean the same in any order and spelling, and a value stays as it was typed', () => {
  const value = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !/^[-=]/.test(text));
  const spelt = (...spellings) =>
    fc.tuple(value, fc.constantFrom(...spellings)).map(([text, spelling]) => ({
      text,
      args: spelling.endsWith('=') ? [spelling + text] : [spelling, text],
    }));
  const flags = fc.tuple(
    spelt('--context', '--context='),
    spelt('--namespace', '--namespace=', '-n', '-n='),
    spelt('--extra-file', '--extra-file='),
    fc.constant({ args: ['plan'] }),
  );
  const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  const holds = fc.property(flags, order, (given, indexes) => {
    const [context, namespace, file] = given.map(({ text }) => text);
    const argv = indexes.flatMap((index) => given[index].args);
    expect(parseArguments(argv, options.flags)).toMatchObject({
      command: 'plan',
      settings: { context, namespaces: [namespace], flags: { 'extra-file': file } },
    });
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});

test('whatever value a flag is given, it is either taken or refused by the name of that flag', () => {
  const value = fc.oneof(fc.string(), fc.constantFrom('', '0', '1e3', '-1s', '__proto__', 'a/b'));
  const holds = fc.property(fc.constantFrom(...Object.keys(FLAGS)), value, (flag, text) => {
    let refusal: string | undefined;
    try {
      parseArguments(['release', `--${flag}=${text}`], undefined);
    } catch (error) {
      refusal = error.message;
    }
    expect(refusal ?? `--${flag}`).toContain(`--${flag}`);
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});

test('an address gives its host and port, and a stray character anywhere is refused', () => {
  const host = fc.oneof(fc.constant(''), fc.domain(), fc.ipV4(), fc.ipV6());
  const stray = fc.constantFrom(' ', '/', '[', ']', '\n', '٣');
  const holds = fc.property(host, fc.nat(65_535), stray, fc.nat(), (name, port, bad, n) => {
    const front = name.includes(':') ? `[${name}]` : name;
    const text = `${front}:${port}`;
    expect(parseAddress(text)).toEqual({ host: name || undefined, port });
    const at = n % (text.length + 1);
    for (const broken of [text.slice(0, at) + bad + text.slice(at), `${front}:${port + 65_536}`]) {
      expect(() => parseAddress(broken)).toThrow('is not an address');
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
  expect(parseAddress('0')).toBeUndefined();
});

test.each(['no', '1e3', '0o17', 'null'])('rbac keeps the namespace %s as text', async (name) => {
  const { out } = await runCommandLine(options, ['rbac', '-n', name]);
  expect(out).toContain(`namespace: "${name}"`);
});

test.each([
  ['paln', 'The command must be one of run, plan'],
  ['plan now', 'Expected one command'],
  ['--leader-elect=no', '--leader-elect "no": must be one of true, false'],
  ['--concurrency 0', '--concurrency "0": must be a whole number'],
  ['--log-level loud', '--log-level "loud": must be one of debug'],
  ['--leader-elect-lease-duration 15', '-duration "15": must be a duration from 1s to 1h, with'],
  ['--metrics-bind-address 8080', '--metrics-bind-address "8080": "8080" is not an address'],
  ['--leader-election-namespace=', "must be a namespace's name"],
  ['release --stop-deployment=', "must be an object's name"],
  ['--stop-deployment=maps', 'belongs to release'],
  ['--service-account=web/robot', 'belongs to rbac'],
  ['rbac -namespace', 'Write --namespace with two dashes'],
  ['--constructor', "Unknown option '--constructor'"],
  ['toString', 'The command must be one of'],
  ['--\u001b[2J', "'--\\u001b[2J'"],
  ['rbac --service-account robot', 'must be NAMESPACE/NAME'],
  ['--dry-run', 'use plan'],
  ['--frobnicate', "Unknown option '--frobnicate'"],
  ['release', 'has no release command'],
  ['rbac --namespace a,b', 'repeat --namespace'],
  ['rbac --namespace=', "is not a namespace's name"],
  ['rbac --watch-filter a/b', 'is not a valid value'],
])('"%s" is refused with its cause', async (line, cause) => {
  const { code, error } = await runCommandLine(options, line.split(' '));
  expect(code).toBe(2);
  expect(error).toContain(cause);
});

test('an operator whose rules span the cluster refuses to be narrowed, and does not offer it', async () => {
  const whole = { ...options, wholeCluster: true };
  expect((await runCommandLine(whole, ['rbac', '--watch-filter=a'])).error).toContain(
    'span the cluster',
  );
  const { out } = await runCommandLine(whole, ['--help']);
  expect(out).toContain('--extra-file FILE');
  expect(out).not.toMatch(/--namespace|--watch-filter|--dry-run/);
});

test("an operator's own flag can belong to one command", () => {
  const flags = { all: { command: 'release', description: 'Release more.' } } as const;
  expect(parseArguments(['release', '--all'], flags).settings.flags).toEqual({ all: true });
  expect(() => parseArguments(['plan', '--all'], flags)).toThrow('--all belongs to release');
});

test('two controllers cannot share a name, since their metrics would merge', async () => {
  const { error } = await runCommandLine({ ...options, controllers: [maps, maps] }, ['rbac']);
  expect(error).toContain('Two controllers are called "configmap"');
});

test('--version prints the version alone', async () => {
  expect(await runCommandLine(options, ['--version'])).toEqual({ code: 0, out: '1.2.3\n' });
});
