/**
 * Keeps xterm from answering a program's questions. The host's screen answers each once and takes
 * them out of the stream; one that slipped through would be typed into the shell by every viewer.
 */

import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { prefix: '?', final: 'S' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];
const COLOUR_OSCS = [4, 10, 11, 12];

export function silenceQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) {
    parser.registerCsiHandler(query, () => true);
  }
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const code of COLOUR_OSCS) {
    parser.registerOscHandler(code, (data) => data.includes('?'));
  }
}

export function isFocusReport(data: string): boolean {
  return data === '\x1b[I' || data === '\x1b[O';
}
