import { pino, type DestinationStream, type Logger } from 'pino';
import { isRecord } from '../api/json.ts';
import { printable } from '../api/text.ts';

export type { Logger };

/** The levels that `--log-level` takes, from most to least said. */
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** How much is logged. */
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Where log lines go. A terminal gets readable text, and anything else JSON. */
export interface LogOutput extends DestinationStream {
  readonly isTTY?: boolean;
}

/** A pino logger, by default to standard error. */
export function createLogger(level: LogLevel, output: LogOutput = process.stderr): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: () => `,"time":"${new Date().toISOString()}"`,
      formatters: { level: (label) => ({ level: label }) },
    },
    output.isTTY ? { write: (line) => output.write(printable(readable(line))) } : output,
  );
}

function readable(line: string): string {
  const record: unknown = JSON.parse(line);
  if (!isRecord(record)) return line;
  const { time, level, msg, ...fields } = record;
  const details = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  // Quoted, so that a line break in a message cannot pass for another line of the log.
  const message = JSON.stringify(String(msg)).slice(1, -1);
  const head = [String(time).slice(11, 23), String(level).toUpperCase().padEnd(5), message];
  return `${[...head, ...details].join(' ')}\n`;
}
