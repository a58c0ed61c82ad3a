/** Says how an MCP client reaches these terminals. It shows no token: screens get shared. */

import { Clipboard, Dialog, showDialog } from '@jupyterlab/apputils';
import { URLExt } from '@jupyterlab/coreutils';
import { checkIcon, copyIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import { element, toolButton } from '../dom';

export function mcpAddress(baseUrl: string): string {
  return new URL(URLExt.join(baseUrl, 'pty/mcp'), location.href).href;
}

export async function showConnectDialog(baseUrl: string): Promise<void> {
  const node = element(
    'div',
    'jp-pty-connect',
    element('h3', '', 'On the same machine as the server'),
    element('p', '', 'Give your MCP client this command. It needs no token.'),
    copyable('jupyter pty mcp', 'the command'),
    element('h3', '', 'From anywhere else'),
    element('p', '', 'Give it this address, and a bearer token from More ▸ Agent Tokens.'),
    copyable(mcpAddress(baseUrl), 'the address'),
    element('h3', '', 'A configuration to paste'),
    element('p', '', 'Also for claude-desktop, cline, codex, cursor, gemini, opencode and vscode.'),
    copyable('jupyter pty mcp-config claude-code', 'the configuration command'),
  );
  await showDialog({
    title: 'Connect an Agent',
    body: new Widget({ node }),
    buttons: [Dialog.okButton({ label: 'Close' })],
  });
}

export function copyable(text: string, what: string): HTMLElement {
  const button = toolButton(`Copy ${what}`, copyIcon.element({ tag: 'span' }), () => {
    Clipboard.copyToSystem(text);
    button.replaceChildren(checkIcon.element({ tag: 'span' }));
  });
  button.className = 'jp-pty-action';
  return element('div', 'jp-pty-copyable', element('code', '', text), button);
}
