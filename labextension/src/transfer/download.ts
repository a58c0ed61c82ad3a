/** Asks for a format, and has the browser fetch the export, which it then streams to its disk. */

import { Dialog, Notification, showDialog } from '@jupyterlab/apputils';
import { URLExt } from '@jupyterlab/coreutils';
import { Widget } from '@lumino/widgets';

import type { Terminal } from '../api/types';
import { element } from '../dom';

const FORMATS: [query: string, label: string, use: string][] = [
  ['format=bundle', 'Bundle', 'Everything, to import elsewhere'],
  ['format=html', 'Web page', 'One file, with colours'],
  ['format=ipynb', 'Notebook', 'A cell for each command'],
  ['format=text', 'Text', 'The plain transcript'],
  ['format=cast', 'asciicast v2', 'For any asciinema player'],
  ['format=cast&cast_version=3', 'asciicast v3', 'For asciinema 3'],
];
const WARNING = 'Only known ones can be hidden: look for secrets before you share the file.';

interface IExported {
  hidden: number;
  notice: string;
}

export async function download(baseUrl: string, terminal: Terminal): Promise<void> {
  const choices = FORMATS.map(([value, label, use], index) => {
    const radio = Object.assign(element('input'), { type: 'radio', name: 'format', value });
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
    const query = new URLSearchParams(node.querySelector<HTMLInputElement>(':checked')?.value);
    query.set('keep_secrets', String(!hide.checked));
    // JupyterHub asks for this even of a GET, and a link can send no header.
    const xsrf = /\b_xsrf=([^;]*)/.exec(document.cookie)?.[1];
    if (xsrf) {
      query.set('_xsrf', xsrf);
    }
    const href = `${URLExt.join(baseUrl, 'pty/api/terminals', terminal.id, 'export')}?${query}`;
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
  const exported = JSON.parse(response.headers.get('X-Pty-Export') ?? 'null') as IExported | null;
  if (exported?.hidden) {
    Notification.info(exported.notice, { autoClose: 10_000 });
  }
}
