// Values that a template might take for YAML, for a template, or for nothing.
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { helm, render } from '../src/helm.ts';
import { manifestsIn } from '../src/manifests.ts';
import { inChart } from '../src/paths.ts';
import { templateOf } from '../src/pod.ts';

const NAME = 'pause-handler';
const MARK = 'm4rk';

/** Every value that takes any text, with keys where they take any too. */
function freeText(text: string) {
  const map = { [text]: text };
  const rules = [{ apiGroups: [text], resources: [text], resourceNames: [text], verbs: ['get'] }];
  return {
    imagePullSecrets: [{ name: text }],
    extraArgs: [text],
    extraEnv: [{ name: text, value: text }],
    extraVolumes: [map],
    extraVolumeMounts: [map],
    rbac: { extraRules: rules, extraClusterRules: rules },
    serviceAccount: { annotations: map },
    resources: { limits: map },
    podAnnotations: map,
    podLabels: map,
    podSecurityContext: map,
    securityContext: map,
    priorityClassName: text,
    nodeSelector: map,
    tolerations: [map],
    affinity: map,
    topologySpreadConstraints: [map],
    metrics: { service: { annotations: map }, serviceMonitor: { enabled: true, labels: map } },
    alerts: {
      enabled: true,
      labels: map,
      overrides: { DeckhandsNoLeader: { expr: text, labels: map, annotations: map } },
    },
    networkPolicy: { enabled: true, metricsFrom: [map], egress: [map] },
    switches: [{ group: text, kind: text }],
  };
}

/** The objects, with the files in them parsed, and without the checksum of those. */
function comparable(objects, text = MARK) {
  const json = JSON.stringify(objects, (key, value) => {
    if (key === 'deckhands.dev/files-checksum') return undefined;
    return key.endsWith('.yaml') ? parse(value, { version: '1.1' }) : value;
  });
  return new Set(JSON.parse(json.replaceAll(MARK, () => JSON.stringify(text).slice(1, -1))));
}

const marked = await render(NAME, freeText(MARK));

test.for([
  'true',
  '1e3',
  'null',
  'constructor',
  `a: "b" 'c' #d \\ $JOB %s é😀`,
  '{{ fail "run" }}',
  ' a\n---\nkind: Secret\r\n\tb',
  'two lines\nand an end\n',
  'blank lines\n\n\n',
])('%j stays text in every value that takes any', async (text) => {
  expect(comparable(await render(NAME, freeText(text)))).toEqual(comparable(marked, text));
});

test.for(['true', '1e3', 'null', '010'])(
  '%s stays text as a namespace, a release, a shard and a part of the image',
  async (word) => {
    const renderAs = async (name) => {
      const values = {
        image: { registry: name, repository: name, tag: name },
        watchNamespaces: [name],
        watchFilter: name,
        metrics: { serviceMonitor: { enabled: true } },
        alerts: { enabled: true },
      };
      const args = ['template', name, inChart(NAME), `--namespace=${name}`];
      return manifestsIn(await helm(args, { values }));
    };
    expect(comparable(await renderAs(word))).toEqual(comparable(await renderAs(MARK), word));
  },
);

test('a Unicode line separator stays in its text', async () => {
  const podAnnotations = { note: 'a\u2028b: c' };
  const { metadata } = templateOf(await render(NAME, { podAnnotations }), 'Deployment');
  expect(metadata).toMatchObject({ annotations: podAnnotations });
});

// `metrics:` with its lines commented out is null, and Helm then drops the chart's defaults for it.
test.for([
  'crds',
  'crds.install',
  'rbac',
  'rbac.presets',
  'serviceAccount',
  'podDisruptionBudget',
  'podDisruptionBudget.enabled',
  'metrics',
  'metrics.service',
  'metrics.serviceMonitor',
  'alerts',
  'networkPolicy',
])('an empty %s keeps its defaults', async (path) => {
  const empty = path.split('.').reduceRight<any>((inner, name) => ({ [name]: inner }), null);
  expect(await render(NAME, { replicas: 2, ...empty })).toEqual(
    await render(NAME, { replicas: 2 }),
  );
});
