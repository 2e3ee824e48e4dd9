const MAX_LENGTH = 1024;
const VALID = /^[A-Za-z]([\w,:]*\w)?$/;

/** Any text as a reason that the server takes: `node not-ready` becomes `NodeNotReady`. */
export function asReason(text: string): string {
  if (text.length <= MAX_LENGTH && VALID.test(text)) return text;
  const words = text.split(/[^A-Za-z0-9]+/);
  const joined = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return joined.replace(/^(?=\d)/, 'Code').slice(0, MAX_LENGTH) || 'Unspecified';
}
