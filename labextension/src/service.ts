/** What our plugins share: the way to this page's terminals. */

import { Token } from '@lumino/coreutils';

import type { Transport } from './stream/protocol';

export interface IPtyService {
  /** Null when the server does not have the extension enabled. */
  readonly transport: Transport | null;
}

export const IPtyService = new Token<IPtyService>(
  'jupyter-pty:IPtyService',
  'The way to the terminals of jupyter-pty.',
);
