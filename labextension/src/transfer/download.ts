/** Asks for a format, and has the browser fetch the export, which it then streams to its disk. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import type { Exported, Terminal } from '../api/generated';
import { addressOf } from '../api/rest';
import type { Arguments } from '../api/rest';
import { element } from '../dom';
import { tell } from '../notices';

const FORMATS: [args: Arguments<'export_terminal'>, label: string, use: string][] = [
  [{ format: 'bundle' }, 'Bundle', 'Everything, to import elsewhere'],
  [{ format: 'html' }, 'Web page', 'One file, with colours'],
  [{ format: 'ipynb' }, 'Notebook', 'A cell for each command'],
  [{ format: 'text' }, 'Text', 'The plain transcript'],
  [{ format: 'cast' }, 'asciicast v2', 'For any asciinema player'],
  [{ format: 'cast', cast_version: 3 }, 'asciicast v3', 'For asciinema 3'],
];
const WARNING = 'Only known ones can be hidden: look for secrets before you share the file.';

export async function download(baseUrl: string, terminal: Terminal): Promise<void> {
  const choices = FORMATS.map(([, label, use], index) => {
    const radio = Object.assign(element('input'), { type: 'radio', name: 'format' });
    radio.checked = index === 0;
    return element('label', '', radio, element('span', '', label), element('span', '', use));
  });
  const hide = Object.assign(element('input'), { type: 'checkbox', checked: true });
  const secrets = element('label', 'jp-pty-hide', hide, element('span', '', 'Hide secrets'));
  const node = element('form', 'jp-pty-formats', ...choices, secrets, element('p', '', WARNING));
  const { button } = await showDialog({
    title: `Export ${terminal.name}`,
    body: new Widget({ node }),
    buttons: [Dialog.cancelButton(), Dialog.okButton({ label: 'Download' })],
  });
  if (button.accept) {
    const [format] = FORMATS[choices.findIndex((choice) => choice.querySelector(':checked'))] ?? [];
    const args = { ...format, terminal: terminal.id, keep_secrets: !hide.checked };
    // JupyterHub asks for this even of a GET, and a link can send no header.
    const xsrf = /\b_xsrf=([^;]*)/.exec(document.cookie)?.[1];
    const href =
      addressOf(baseUrl, 'export_terminal', args) +
      (xsrf ? `&_xsrf=${encodeURIComponent(xsrf)}` : '');
    Object.assign(element('a'), { href, download: '' }).click();
    if (hide.checked) {
      await tellOfSecrets(href);
    }
  }
}

/** A link's reply is the browser's alone, so this asks again and takes only the header. */
async function tellOfSecrets(href: string): Promise<void> {
  const response = await fetch(href);
  await response.body?.cancel();
  const exported = JSON.parse(response.headers.get('X-Pty-Export') ?? 'null') as Exported | null;
  if (exported?.hidden) {
    await tell('Secrets Were Hidden', exported.notice);
  }
}
