/** Tells the person why something that they asked for did not happen, and offers the next step. */

import { Dialog, showErrorMessage } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import { CommandIDs } from './api/commands';
import type { Step } from './api/generated';
import { PtyError } from './api/rest';
import type { Operation } from './api/rest';
import { messageOf } from './wording';

export type Act = () => unknown;
type Way = [label: string, command: string, args?: Arguments];

const OPEN: Way = ['Open Terminal', CommandIDs.open];
const REVIEW: Way = ['Review and Accept…', CommandIDs.acceptImport];
const page = (label: string, page: string): Way => [label, CommandIDs.showPanel, { page }];

/** How a person here does what a step's operation does. Other steps get no button. */
const WAYS: Partial<Record<Operation, Way>> = {
  read_screen: OPEN,
  send_input: OPEN,
  wait_for_output: OPEN,
  read_output: ['Open Transcript', CommandIDs.openTranscript],
  send_signal: ['Interrupt', CommandIDs.interrupt],
  restart_terminal: ['Restart', CommandIDs.restart],
  terminal_status: ['Profile…', CommandIDs.editProfile],
  hand_over_shell: ['Hand Over', CommandIDs.handOver],
  reconnect_sandbox: ['Log In', CommandIDs.logIn],
  review_import: REVIEW,
  accept_import: REVIEW,
  list_commands: ['Show Commands', CommandIDs.history],
  list_terminals: page('Show Terminals', ''),
  kill_terminal: page('Show Terminals', ''),
  list_checkpoints: page('Show Checkpoints', 'checkpoints'),
  list_workspaces: page('Show Workspaces', 'workspaces'),
  list_sandboxes: page('Show Sandboxes', 'sandboxes'),
  list_watches: page('Show Watches', 'watches'),
  list_notifiers: page('Show Notifiers', 'notifiers'),
  remove_notifier: page('Show Notifiers', 'notifiers'),
  list_tokens: page('Show Tokens', 'tokens'),
  revoke_token: page('Show Tokens', 'tokens'),
};

let registry: CommandRegistry | undefined;

export function takeStepsWith(commands: CommandRegistry): void {
  registry = commands;
}

/** By each button's label, what it does. */
export function waysOf(steps: readonly Step[]): Map<string, () => void> {
  const ways = new Map<string, () => void>();
  for (const step of steps) {
    const [label = '', command = '', args] = WAYS[step.operation as Operation] ?? [];
    if (registry?.hasCommand(command)) {
      ways.set(label, () => void registry?.execute(command, args ?? (step.arguments as Arguments)));
    }
  }
  return ways;
}

export function reportFailure(error: unknown): void {
  const ways = waysOf(error instanceof PtyError ? error.steps : []);
  if (!ways.size) {
    void showErrorMessage('Terminal Error', messageOf(error));
    return;
  }
  const buttons = [...ways.keys()].map((label) => Dialog.okButton({ label }));
  const dialog = new Dialog({
    title: 'Terminal Error',
    body: messageOf(error),
    buttons: [Dialog.cancelButton({ label: 'Close' }), ...buttons],
    defaultButton: 0,
  });
  void dialog.launch().then(({ button }) => ways.get(button.label)?.());
}

export async function reporting(act: Act): Promise<void> {
  try {
    await act();
  } catch (error) {
    reportFailure(error);
  }
}
