// Stands in front of moto, and adds what it lacks: a log of calls, IAM, batch limits and faults.
import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Reply } from '../cluster/request.ts';
import { listenOnFreePort } from '../process/ports.ts';
import type { Env } from '../process/process.ts';
import type { Moto } from './moto.ts';
import { postQuery, send } from './query.ts';

/** One request to STS, EC2 or a load balancing API, or one that reads EKS clusters. */
export interface AwsCall {
  /** As IAM names it, such as `sts:AssumeRole`. */
  readonly action: string;
  readonly region: string;
  readonly accessKeyId: string;
  readonly sessionToken: string;
  /** A change to them reaches moto. */
  readonly params: URLSearchParams;
}

/** Answers a call, with or without asking moto. If it throws, the connection is dropped. */
export type AwsHandler = (call: AwsCall, forward: () => Promise<Reply>) => Reply | Promise<Reply>;

/** A running proxy in front of moto. */
export interface AwsProxy {
  /** Its URL. */
  readonly endpoint: string;
  /** moto's `env`, pointed at the proxy. */
  readonly env: Env;
  /** Every call so far. */
  readonly calls: readonly AwsCall[];
  /** Hands matching calls to `handler`, until the returned function is called. The oldest wins. */
  intercept(matches: (call: AwsCall) => boolean, handler: AwsHandler): () => void;
  stop(): void;
}

/** Options for {@link startAwsProxy}. */
export interface AwsProxyOptions {
  /** The IAM actions to allow, besides those of STS. Default: all. */
  readonly allow?: readonly string[];
}

const MAX_BATCH = 20;
const MAX_PAGE_SIZE = 400;
const MAX_EC2_RESULTS = 1000;
const DENIALS: Record<string, string> = {
  ec2: 'UnauthorizedOperation',
  eks: 'AccessDeniedException',
};

/** Refuses with an AWS error. As AWS's own can, its message quotes the credentials and request. */
export function awsError(status: number, code: string): AwsHandler {
  return ({ action, accessKeyId, sessionToken, params }) => {
    const id = randomUUID();
    const quoted = [accessKeyId, sessionToken, ...params.values()].map(encodeURIComponent);
    const message = `Request ${id} was refused: ${quoted.join(' ')}`;
    if (action.startsWith('eks:')) return { status, body: JSON.stringify({ code, message }) };
    const error = `<Error><Type>Sender</Type><Code>${code}</Code><Message>${message}</Message></Error>`;
    const body = action.startsWith('ec2:')
      ? `<Response><Errors>${error}</Errors><RequestID>${id}</RequestID></Response>`
      : `<ErrorResponse>${error}<RequestId>${id}</RequestId></ErrorResponse>`;
    return { status, body };
  };
}

/** The usual ways in which a call to AWS fails. */
export const awsFaults: Record<
  'throttle' | 'deny' | 'unavailable' | 'silence' | 'drop' | 'empty',
  AwsHandler
> = {
  throttle: awsError(400, 'Throttling'),
  deny: (call, forward) => {
    const [service = ''] = call.action.split(':');
    return awsError(403, DENIALS[service] ?? 'AccessDenied')(call, forward);
  },
  unavailable: awsError(503, 'ServiceUnavailable'),
  silence: () => new Promise(() => {}),
  drop: () => Promise.reject(new Error('The connection is dropped')),
  empty: () => ({ status: 200, body: '' }),
};

/** Starts a proxy to moto on loopback. */
export async function startAwsProxy(
  moto: Pick<Moto, 'endpoint' | 'env'>,
  { allow }: AwsProxyOptions = {},
): Promise<AwsProxy> {
  const calls: AwsCall[] = [];
  const faults = new Set<{ matches: (call: AwsCall) => boolean; handler: AwsHandler }>();

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { authorization = '', 'x-amz-security-token': token = '' } = request.headers;
    // Only STS takes unsigned requests.
    const [, accessKeyId = '', region = '', service = 'sts'] =
      /Credential=(.*?)\/\d+\/(.*?)\/(.*?)\//.exec(authorization) ?? [];
    const url = new URL(request.url ?? '/', moto.endpoint);
    const isEks = service === 'eks';
    const params = isEks ? url.searchParams : new URLSearchParams(await text(request));
    const eksAction = url.pathname === '/clusters' ? 'ListClusters' : 'DescribeCluster';
    const action = `${service}:${isEks ? eksAction : params.get('Action')}`;
    const call = { action, region, accessKeyId, sessionToken: String(token), params };
    calls.push(call);
    const headers: Record<string, string> = authorization ? { authorization } : {};
    const forward = (): Promise<Reply> =>
      isEks ? send(url, { headers }) : postQuery(moto.endpoint, headers, params);
    const handler =
      breachOf(call, allow) ?? [...faults].find(({ matches }) => matches(call))?.handler;
    return handler ? handler(call, forward) : forward();
  }

  const server = createServer((request, response) => {
    answer(request).then(
      ({ status, body }) => response.writeHead(status, { 'content-type': 'text/xml' }).end(body),
      () => response.destroy(),
    );
  });
  const endpoint = `http://127.0.0.1:${await listenOnFreePort(server)}`;
  return {
    endpoint,
    env: { ...moto.env, AWS_ENDPOINT_URL: endpoint },
    calls,
    intercept(matches, handler) {
      const fault = { matches, handler };
      faults.add(fault);
      return () => void faults.delete(fault);
    },
    stop: () => server.close().closeAllConnections(),
  };
}

function breachOf(
  { action, params }: AwsCall,
  allow: AwsProxyOptions['allow'],
): AwsHandler | undefined {
  if (allow && !allow.includes(action) && !action.startsWith('sts:')) return awsFaults.deny;
  const members = [...params.keys()].filter((key) => /(Names|Arns)\.member\./.test(key));
  const isTooBig =
    members.length > MAX_BATCH ||
    Number(params.get('PageSize')) > MAX_PAGE_SIZE ||
    Number(params.get('MaxResults')) > MAX_EC2_RESULTS;
  return isTooBig ? awsError(400, 'ValidationError') : undefined;
}
