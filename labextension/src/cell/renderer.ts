/** Shows an output's terminal live, or its saved text where the terminal cannot be reached. */

import type { IRenderMime, IRenderMimeRegistry } from '@jupyterlab/rendermime';
import type { ServerConnection } from '@jupyterlab/services';
import { Panel, Widget } from '@lumino/widgets';

import { readRoute } from '../api/rest';
import { element } from '../dom';
import type { Transport } from '../stream/protocol';
import type { Connection } from '../stream/stream';
import { TerminalView } from '../view/view';
import { takeKeyboard } from './keyboard';
import { MIME_TYPE, readPayload } from './payload';
import type { IPayload } from './payload';

/** A kernel that is still listening sends its own result within this time. */
const KERNEL_GRACE_MS = 1000;
/** How far the lines that a save holds may be behind those of a running command. */
const REFRESH_MS = 2000;
const FALLBACK_TYPES = ['text/html', 'text/plain'];

export class TerminalOutput extends Panel implements IRenderMime.IRenderer {
  private model: IRenderMime.IMimeModel | null = null;
  private shown: string | null = null;
  private view: TerminalView | null = null;
  private readonly live = new Widget();
  private readonly fallback = new Panel();
  private notice: string | null = null;
  private hasConnected = false;
  private resultTimer: number | undefined;
  private refreshTimer: number | undefined;

  constructor(
    private readonly transport: Transport | null,
    private readonly server: ServerConnection.ISettings,
    private readonly rendermime: IRenderMimeRegistry,
  ) {
    super();
    this.addClass('jp-pty-cell');
    this.addWidget(this.fallback);
    this.addWidget(this.live);
  }

  renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.model = model;
    const payload = readPayload(model.data[MIME_TYPE]);
    // The kernel updates the fallbacks as the command runs, which must not restart the view.
    const key = JSON.stringify([model.trusted, payload?.terminal, payload?.commandId]);
    if (key !== this.shown) {
      this.shown = key;
      this.detachView();
      this.notice = this.attachView(payload, model.trusted);
    }
    this.showFallback();
    return Promise.resolve();
  }

  override dispose(): void {
    this.detachView();
    super.dispose();
  }

  /** By the time that it is disposed of, it has left the page and lost the focus. */
  protected override onBeforeDetach(): void {
    this.view?.blur();
    showEndOfSuccessor(this.node);
  }

  /** Null, or the reason why there is no view. */
  private attachView(payload: IPayload | null, isTrusted: boolean): string | null {
    if (!isTrusted) {
      return 'Trust this notebook to see its terminal live.';
    }
    if (!payload) {
      return 'This version of jupyter-pty cannot show this output live.';
    }
    if (!this.transport) {
      return 'This Jupyter server does not have jupyter-pty enabled, so the output is not live.';
    }
    this.hasConnected = false;
    const view = new TerminalView({
      ...payload,
      transports: [this.transport],
      height: 'output',
      onConnection: (connection) => this.onConnection(connection, payload),
      onQuestion: (asks) => asks && takeKeyboard(view),
      onOutput: () => this.refreshSoon(payload),
    });
    this.view = view;
    this.live.node.append(view.node);
    return null;
  }

  private detachView(): void {
    window.clearTimeout(this.resultTimer);
    window.clearTimeout(this.refreshTimer);
    this.refreshTimer = undefined;
    this.view?.dispose();
    this.view = null;
  }

  private onConnection(connection: Connection, payload: IPayload): void {
    this.hasConnected ||= connection.kind === 'live';
    this.notice = null;
    if (connection.kind === 'refused') {
      const what = payload.commandId === null ? 'Terminal' : 'This command of terminal';
      const isGone = connection.code === 'not_found';
      const absence =
        payload.server === null
          ? `${what} ${payload.name} no longer exists.`
          : `Terminal ${payload.name} is on ${payload.server}, so it is shown as text.`;
      this.notice = isGone ? absence : connection.message;
      this.detachView();
    } else if (connection.kind === 'disconnected' && !this.hasConnected) {
      this.notice = `Terminal ${payload.name} cannot be reached. Trying again…`;
    } else if (connection.kind === 'ended' && !connection.deleted && payload.commandId !== null) {
      this.resultTimer = window.setTimeout(() => void this.keep(payload, true), KERNEL_GRACE_MS);
    }
    this.showFallback();
  }

  private refreshSoon(payload: IPayload): void {
    if (payload.commandId !== null) {
      this.refreshTimer ??= window.setTimeout(() => {
        this.refreshTimer = undefined;
        void this.keep(payload, false);
      }, REFRESH_MS);
    }
  }

  /** Puts the lines so far beside the payload, or the result in its place, for the next save. */
  private async keep({ terminal, commandId }: IPayload, hasEnded: boolean): Promise<void> {
    const { view } = this;
    const route = `/terminals/${encodeURIComponent(terminal)}/commands/${String(commandId)}/saved`;
    // Where that fails the payload stays, and the next page to show it tries again.
    const saved = await readRoute<Record<string, string>>(this.server, route).catch(() => null);
    const { model } = this;
    if (!saved || !model || view !== this.view) {
      return;
    }
    if (hasEnded) {
      model.setData({ data: saved });
    } else if (saved['text/plain'] !== model.data['text/plain']) {
      model.setData({ data: { ...model.data, ...saved } });
    }
  }

  private showFallback(): void {
    for (const child of [...this.fallback.widgets]) {
      child.dispose();
    }
    const { model, notice } = this;
    this.live.setHidden(notice !== null);
    if (!model || notice === null) {
      return;
    }
    const mimeType = FALLBACK_TYPES.find((type) => type in model.data);
    if (mimeType) {
      const renderer = this.rendermime.createRenderer(mimeType);
      this.fallback.addWidget(renderer);
      void renderer.renderModel(model);
    }
    this.fallback.addWidget(new Widget({ node: element('div', 'jp-pty-notice', notice) }));
  }
}

/** Long saved output scrolls. The view that it replaces showed the end, so it starts there too. */
function showEndOfSuccessor(node: HTMLElement): void {
  const output = node.closest('.jp-OutputArea-child');
  const area = output?.parentElement;
  if (output && area) {
    const index = Array.from(area.children).indexOf(output);
    requestAnimationFrame(() => {
      const saved = area.children[index]?.querySelector('.jp-pty-output');
      saved?.scrollTo(0, saved.scrollHeight);
    });
  }
}
