import { showErrorMessage } from '@jupyterlab/apputils';

import { messageOf } from './wording';

/** Tells the person why something that they asked for did not happen. */
export function reportFailure(error: unknown): void {
  void showErrorMessage('Terminal Error', messageOf(error));
}
