import type { Answer, Fault, FaultOptions } from './faults.ts';
import type { ProxiedRequest, RequestMatcher } from './requests.ts';

/** How a proxy starts. */
export interface ProxyOptions {
  /** Serves the API under a path such as `/k8s/clusters/one`, as Rancher does. Default: none. */
  pathPrefix?: string;
}

/** Forwards to a real API server, records what passes, and injects faults. */
export interface FaultProxy {
  /** The path of a kubeconfig that leads through the proxy, with the cluster's credentials. */
  readonly kubeconfig: string;
  /** The proxy's URL, with its path prefix. */
  readonly server: string;
  /** The certificate of the proxy's CA, as PEM text. */
  readonly ca: string;
  /** Every request so far, in order of arrival. */
  readonly requests: readonly ProxiedRequest[];
  /** How many connections it has accepted. */
  readonly connections: number;
  /** The `requests` that `matcher` chooses. */
  matching(matcher: RequestMatcher): ProxiedRequest[];

  /** Answers without forwarding. */
  answer(matcher: RequestMatcher, answer: Answer, options?: FaultOptions): Fault;
  /** Forwards, then closes the connection in place of the reply. */
  loseReply(matcher: RequestMatcher, options?: FaultOptions): Fault;
  /** Forwards only once cleared, even if the client has given up by then. */
  holdRequest(matcher: RequestMatcher, options?: FaultOptions): Fault;
  /** Forwards, and keeps the reply until cleared. */
  holdReply(matcher: RequestMatcher, options?: FaultOptions): Fault;

  /** Keeps the events of open and later watches until cleared. */
  holdEvents(matcher?: RequestMatcher, options?: FaultOptions): Fault;
  /** Delivers each event of open and later watches `ms` late. */
  delayEvents(matcher: RequestMatcher, ms: number, options?: FaultOptions): Fault;
  /** Lets later watches open at once, and then keeps their events for the first `ms`. */
  delayFirstEvents(matcher: RequestMatcher, ms: number, options?: FaultOptions): Fault;
  /** Ends open and later watches with an in-stream 410, and drops their held events. */
  expireWatches(matcher?: RequestMatcher, options?: FaultOptions): Fault;

  /**
   * Makes the connections that are open now silent until cleared; new ones work. With a matcher,
   * only those that carry such a request.
   */
  freezeConnections(matcher?: RequestMatcher): Fault;
  /** Resets the connections that are open now. With a matcher, only those that carry such a request. */
  resetConnections(matcher?: RequestMatcher): void;
  /** Resets open connections, and refuses new ones until cleared. */
  refuseConnections(): Fault;

  /** Clears every fault. */
  clearFaults(): void;
  /** Closes every connection. Requests that are still held are never forwarded. */
  stop(): Promise<void>;
}
