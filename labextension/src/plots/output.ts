/** The output of `%pty plot`: live where its runs can be reached, and else the saved picture. */

import type { IRenderMime } from '@jupyterlab/rendermime';
import { Widget } from '@lumino/widgets';

import type { Plot } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { PlotView } from './view';
import type { Request } from './view';

export const PLOT_TYPE = 'application/vnd.jupyter-pty.plot+json';
const PICTURE_TYPE = 'image/svg+xml';
const KEEP_EVERY_MS = 10_000;

interface IPayload {
  request: Request;
  /** Their ids. Another machine has other commands with the same numbers. */
  terminals: string[];
  /** The picture was taken before the runs had ended. */
  running: boolean;
}

export class PlotOutput extends Widget implements IRenderMime.IRenderer {
  private readonly picture = element('img');
  private output: IRenderMime.IMimeModel | null = null;
  private view: PlotView | null = null;
  private shown = '';
  private keptAt = Date.now();

  constructor(
    private readonly model: IPtyModel,
    private readonly openLine: (terminal: string, line: number) => void,
  ) {
    super();
    this.addClass('jp-pty-plot-output');
    this.node.append(this.picture);
  }

  renderModel(output: IRenderMime.IMimeModel): Promise<void> {
    this.output = output;
    const [svg, text] = [output.data[PICTURE_TYPE], output.data['text/plain']].map((data) =>
      [data as string | string[]].flat().join(''),
    );
    this.picture.src = `data:${PICTURE_TYPE},${encodeURIComponent(svg ?? '')}`;
    this.picture.alt = text ?? '';
    const { request } = this.payload;
    if (JSON.stringify(request) !== this.shown) {
      this.shown = JSON.stringify(request);
      this.detach();
      if (request && output.trusted && this.model.enabled) {
        this.view = new PlotView(this.model, {
          request: { ...request, picture: true },
          openLine: this.openLine,
          onPlot: (plot) => this.onPlot(plot),
        });
        this.view.node.hidden = true;
        this.node.append(this.view.node);
      }
    }
    return Promise.resolve();
  }

  override dispose(): void {
    this.detach();
    super.dispose();
  }

  private get payload(): Partial<IPayload> {
    return (this.output?.data[PLOT_TYPE] ?? {}) as Partial<IPayload>;
  }

  private detach(): void {
    this.view?.dispose();
    this.view?.node.remove();
    this.view = null;
    this.picture.hidden = false;
  }

  private onPlot(plot: Plot | null): void {
    const { payload, view, output } = this;
    const ids = plot?.curves.map((curve) => curve.terminal_id);
    const isOurs = plot !== null && String(ids) === String(payload.terminals);
    this.picture.hidden = isOurs;
    view?.node.toggleAttribute('hidden', !isOurs);
    const metric = payload.request?.metric ?? plot?.names[0];
    if (!isOurs || !payload.running || plot.metric !== metric) {
      return;
    }
    const running = plot.curves.some((curve) => curve.running);
    if (!running || Date.now() > this.keptAt + KEEP_EVERY_MS) {
      this.keptAt = Date.now();
      const kept = { [PICTURE_TYPE]: plot.picture, [PLOT_TYPE]: { ...payload, running } };
      output?.setData({ data: { ...output.data, ...kept } });
    }
  }
}
