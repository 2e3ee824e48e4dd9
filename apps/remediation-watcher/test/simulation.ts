// Plays the pure rules on virtual time: each decision is carried out on plain objects, and time
// moves only from one requested wake-up to the next, so a missing timer fails a test.
import { nameOf, setAnnotation, timestamp } from '@deckhands/kit';
import { remediationObject } from '../src/act/remediation-object.ts';
import { MAX_IN_FLIGHT, OLD_FLAG, TIMED_OUT } from '../src/api/names.ts';
import { decide } from '../src/decide/decide.ts';
import { heldSpec } from '../src/decide/lease.ts';
import { policyOf } from '../src/observe/policy.ts';
import { Nodes, remediationFields } from '../src/observe/views.ts';
import { statusOf } from '../src/report/status.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const START = Date.parse('2030-01-01T00:00:00Z');

export const templateNamed = (name, kind = name) => ({
  apiVersion: 'example.com/v1',
  kind: `${kind}Template`,
  namespace: 'ops',
  name: name.toLowerCase(),
});

/** A spec's steps, from names and timeouts. With `kind`, all are of that one kind. */
export const ladder = (timeouts, kind) => ({
  remediationTemplate: undefined,
  escalatingRemediations: Object.entries(timeouts).map(([name, timeout], order) => ({
    order,
    timeout,
    remediationTemplate: templateNamed(name, kind),
  })),
});

export const checkWith = (spec = {}, annotations = {}) => ({
  apiVersion: 'remediation.medik8s.io/v1alpha1',
  kind: 'NodeHealthCheck',
  metadata: { name: 'workers', uid: 'check', annotations },
  spec: { minHealthy: 1, remediationTemplate: templateNamed('Reboot'), ...spec },
});

export class Simulation {
  now = START;
  nodes = new Map();
  objects = [];
  leases = new Map();
  /** Laid over what a run observes. */
  overrides = {};
  platform = {};
  history = { periods: new Map(), backoffs: new Map(), storm: { phase: 'none' } };
  #watched = new Map();

  constructor(spec, { size = 5, generatesNames = false, maxInFlight } = {}) {
    this.check = checkWith(spec, maxInFlight && { [MAX_IN_FLIGHT]: maxInFlight });
    this.generatesNames = generatesNames;
    for (let index = 1; index <= size; index++) {
      const metadata = { name: `n${index}`, uid: `uid-${index}`, labels: {}, annotations: {} };
      this.nodes.set(metadata.name, { apiVersion: 'v1', kind: 'Node', metadata });
      this.#setReady(metadata.name, 'True', 600 * MINUTE);
    }
    this.settle();
  }

  /** Gives nodes a Ready status that they have had for `ago`. */
  ready(status, names, ago = 0) {
    for (const name of names) this.#setReady(name, status, ago);
    return this.settle();
  }

  fail(...names) {
    return this.ready('False', names, 6 * MINUTE);
  }

  recover(...names) {
    return this.ready('True', names);
  }

  label(name, key, value) {
    this.nodes.get(name).metadata.labels[key] = value;
    return this.settle();
  }

  /** Has the next run see the nodes as a list gives them, with nothing known of what came between. */
  breakWatch() {
    this.#watched.clear();
    return this;
  }

  edit(spec) {
    Object.assign(this.check.spec, spec);
    return this.settle();
  }

  /** Sets conditions on the newest object, as its remediator would. */
  report(statuses) {
    const conditions = Object.entries(statuses).map(([type, status]) => ({ type, status }));
    this.objects.at(-1).status = { conditions };
    return this.settle();
  }

  wait(milliseconds) {
    const end = this.now + milliseconds;
    while (this.decision.wakeAt <= end) {
      if (this.decision.wakeAt <= this.now) throw new Error('A wake-up is in the past');
      this.now = this.decision.wakeAt;
      this.settle();
    }
    this.now = end;
    return this;
  }

  /** Decides and acts until there is nothing left to do. */
  settle() {
    for (let runs = 0; runs < 10; runs++) {
      this.decision = decide(this.#observe(), this.history, this.now);
      this.history = this.decision.history;
      const actions = this.decision.byNode.flatMap((each) => each.actions);
      if (actions.length === 0) return this;
      for (const action of actions) this.#perform(action);
    }
    throw new Error('The rules do not settle');
  }

  /** Each object, as `node:template`, with `!` if it was told to stop. */
  get running() {
    return this.objects
      .map(remediationFields)
      .map(({ node, template, timedOutAt }) => `${node}:${template}${timedOutAt ? '!' : ''}`);
  }

  get status() {
    return statusOf(this.decision);
  }

  /** What is being said about a node. */
  events(name) {
    const { events = [] } = this.decision.byNode.find(({ node }) => node === name) ?? {};
    return events
      .map(({ type = 'Normal', reason, message }) => `${type} ${reason} ${message}`)
      .join('\n');
  }

  #setReady(name, status, ago) {
    const lastTransitionTime = timestamp(this.now - ago);
    this.nodes.get(name).status = { conditions: [{ type: 'Ready', status, lastTransitionTime }] };
  }

  #observe() {
    const policy = policyOf(this.check);
    const templates = policy.steps.map(({ template }) => ({
      ...template,
      metadata: template,
      body: {},
      generatesNames: this.generatesNames,
    }));
    const nodes = [...this.nodes.values()].map((node) => ({
      ...node,
      ...Nodes.project(node, this.#watched.get(node.metadata.uid)),
    }));
    this.#watched = new Map(nodes.map((node) => [node.metadata.uid, node]));
    return {
      policy: { ...policy, templates },
      platform: this.platform,
      nodes,
      suspects: nodes,
      remediations: this.objects.map((object) => ({ ...object, ...remediationFields(object) })),
      pendingCreates: [],
      leases: this.leases,
      ...this.overrides,
    };
  }

  #perform({ type, node, object, ...action }) {
    if (type === 'start' || type === 'holdLease') {
      const { name } = node.metadata;
      const spec = heldSpec(this.leases.get(name), 'workers', action.termMs, this.now);
      this.leases.set(name, { metadata: { name }, spec });
    }
    if (type === 'start') {
      const { address, after } = action;
      if (this.objects.some((each) => nameOf(each) === nameOf(address))) throw new Error('Exists');
      if (after?.isUnfinished) setAnnotation(after, TIMED_OUT, timestamp(this.now));
      const made = remediationObject({ ...action, node }, [this.check]);
      made.metadata.creationTimestamp = timestamp(this.now);
      this.objects.push(made);
    }
    if (type === 'releaseLease') this.leases.delete(action.lease.metadata.name);
    if (type === 'annotate') setAnnotation(object, action.key, action.value);
    if (type === 'flagOld') setAnnotation(object, OLD_FLAG, 'flagon');
    if (type === 'remove') {
      if (object.metadata.finalizers) object.metadata.deletionTimestamp = timestamp(this.now);
      else this.objects = this.objects.filter(({ metadata }) => metadata !== object.metadata);
    }
  }
}
