/** A metric's curves beside CPU and memory, fetched again for as long as they may change. */

import type { Curve, Plot } from '../api/generated';
import type { IPtyModel } from '../api/model';
import type { Arguments } from '../api/rest';
import { element, toolButton } from '../dom';
import { onThemeChange } from '../view/theme';
import { messageOf } from '../wording';
import { brief, Chart } from './chart';
import type { Point } from './chart';

export type Request = Arguments<'plot_metrics'>;

interface IOptions {
  request: Request;
  openLine(terminal: string, line: number): void;
  /** Null if it cannot be fetched. */
  onPlot?(plot: Plot | null): void;
}

/** Those of the still picture, in jupyter_pty/formats/chart.py. */
const COLOURS = [
  ...['#3b78e7', '#e07b00', '#1f9440', '#d9434a', '#b452c4', '#0f8f9e'],
  ...['#a87c00', '#7d7d7d', '#e05fa8', '#7a6ff0', '#7f9c1a', '#a8694a'],
];
const PAUSE_MS = 1000;
/** A long log is read less often, so that a plot takes a small share of the host. */
const PAUSE_FOR_EACH_MS = 10;
const HINT = 'Click a point to open its line. Drag to zoom.';

export class PlotView {
  readonly node = element('div', 'jp-pty-plot');
  private readonly choice = element('select');
  private readonly log = toolButton('Logarithmic scale', 'log', () => this.toggleLog());
  private readonly readout = element('span', 'jp-pty-name');
  private readonly legend = element('div', 'jp-pty-legend');
  private readonly values = new Chart({
    hovered: (point) => (this.readout.textContent = point ? this.describe(point) : HINT),
    clicked: (point) => this.open(point),
  });
  private readonly cpu = new Chart();
  private readonly memory = new Chart();
  private readonly hidden = new Set<number>();
  private readonly lifetime = new AbortController();
  private plot: Plot | null = null;
  private calls = 0;
  private timer: number | undefined;
  private isStale = false;

  constructor(
    private readonly model: IPtyModel,
    private readonly options: IOptions,
  ) {
    const charts = [this.values.node, this.cpu.node, this.memory.node];
    this.node.append(
      element('div', 'jp-pty-plot-bar', this.choice, this.log, this.readout),
      element('div', 'jp-pty-charts', ...charts),
      this.legend,
    );
    this.choice.setAttribute('aria-label', 'Metric');
    this.choice.addEventListener('change', () => void this.fetch(this.choice.value));
    this.log.setAttribute('aria-pressed', 'false');
    onThemeChange(() => this.draw(), this.lifetime.signal);
    // A run may have begun, and what was erased must not stay on show.
    model.terminalsChanged.connect(this.markStale);
    void this.fetch(options.request.metric);
  }

  dispose(): void {
    this.lifetime.abort();
    this.model.terminalsChanged.disconnect(this.markStale);
    window.clearTimeout(this.timer);
    [this.values, this.cpu, this.memory].forEach((chart) => chart.dispose());
  }

  private readonly markStale = (): void => {
    const ids = this.options.request.command_ids && this.plot?.curves.map((c) => c.terminal_id);
    this.isStale ||= !ids || ids.some((id) => !this.model.find(id));
  };

  private async fetch(metric: Request['metric']): Promise<void> {
    window.clearTimeout(this.timer);
    const [call, began, { signal }] = [++this.calls, performance.now(), this.lifetime];
    this.isStale = false;
    let [plot, problem]: [Plot | null, string] = [null, ''];
    try {
      plot = await this.model.call('plot_metrics', { ...this.options.request, metric }, signal);
    } catch (error) {
      problem = messageOf(error);
    }
    if (call !== this.calls || signal.aborted) {
      return;
    }
    const isNew = JSON.stringify(plot) !== JSON.stringify(this.plot);
    this.plot = plot;
    if (!plot?.curves.some(({ x }) => x.length)) {
      this.readout.textContent = problem || 'No such numbers have been printed.';
    } else if (!this.values.node.matches(':hover')) {
      this.readout.textContent = HINT;
    }
    if (isNew) {
      this.draw();
    }
    const pause = Math.max(PAUSE_MS, PAUSE_FOR_EACH_MS * (performance.now() - began));
    const goOn = () => {
      const mayChange = this.isStale || !!plot?.curves.some(({ running }) => running);
      // It follows its runs to their end when out of sight too, for the picture that is saved.
      const isWanted = this.options.request.picture === true || this.node.offsetParent !== null;
      if (mayChange && isWanted) {
        void this.fetch(metric);
      } else {
        this.timer = window.setTimeout(goOn, PAUSE_MS);
      }
    };
    this.timer = window.setTimeout(goOn, pause);
    this.options.onPlot?.(plot);
  }

  private get shown(): Curve[] {
    return this.plot?.curves.filter((curve) => !this.hidden.has(curve.command_id)) ?? [];
  }

  private draw(): void {
    const { metric, axis, names = [], curves = [] } = this.plot ?? {};
    const choices = [...new Set(metric ? [...names, metric] : names)];
    if (String(choices) !== String(Array.from(this.choice.options, ({ value }) => value))) {
      this.choice.replaceChildren(...choices.map((name) => new Option(name, name)));
    }
    this.choice.value = metric ?? '';
    const key = JSON.stringify(curves.map((curve) => [curve.command_id, curve.label]));
    if (key !== this.legend.dataset.key) {
      this.legend.dataset.key = key;
      this.legend.replaceChildren(...curves.map((curve) => this.legendEntry(curve)));
    }
    const lines = (points: (curve: Curve) => [number[], number[]]) =>
      this.shown.map((curve) => {
        const [x, y] = points(curve);
        return { colour: this.colourOf(curve), x, y };
      });
    const isLog = this.log.getAttribute('aria-pressed') === 'true';
    const values = lines((curve) => [curve.x, curve.values.map(Number)]);
    const cpu = lines((curve) => [curve.seconds, curve.cpu_percent]);
    const memory = lines((curve) => [curve.seconds, curve.memory.map((size) => size / 2 ** 20)]);
    this.node.classList.toggle(
      'jp-mod-usage',
      curves.some((curve) => curve.seconds.length),
    );
    void this.values.show(metric ? `${metric} by ${axis}` : '', values, isLog);
    void this.cpu.show('CPU, % by seconds', cpu);
    void this.memory.show('Memory, MiB by seconds', memory);
  }

  private legendEntry(curve: Curve): HTMLElement {
    const box = element('input');
    box.type = 'checkbox';
    box.checked = !this.hidden.has(curve.command_id);
    box.style.accentColor = this.colourOf(curve);
    box.addEventListener('change', () => {
      this.hidden[box.checked ? 'delete' : 'add'](curve.command_id);
      this.draw();
    });
    return element('label', '', box, curve.label);
  }

  private colourOf(curve: Curve): string {
    return COLOURS[(this.plot?.curves.indexOf(curve) ?? 0) % COLOURS.length] ?? '';
  }

  private toggleLog(): void {
    this.log.setAttribute('aria-pressed', String(this.log.getAttribute('aria-pressed') !== 'true'));
    this.draw();
  }

  private describe([line, index]: Point): string {
    const curve = this.shown[line];
    const value = `${this.plot?.metric} ${brief(Number(curve?.values[index]))}`;
    const place = `${this.plot?.axis} ${brief(curve?.x[index] ?? 0)}`;
    return `${curve?.label} · ${value} · ${place} · line ${curve?.lines[index]}`;
  }

  private open([line, index]: Point): void {
    const curve = this.shown[line];
    if (curve) {
      this.options.openLine(curve.terminal_id, curve.lines[index] ?? 1);
    }
  }
}
