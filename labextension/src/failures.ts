import { showErrorMessage } from '@jupyterlab/apputils';

/** Tells the person why something that they asked for did not happen. */
export function reportFailure(error: unknown): void {
  void showErrorMessage('Terminal Error', messageOf(error));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
