/** One chart, with a line for each run. Only this imports uPlot, and on first use. */

import type uPlot from 'uplot';

import { element } from '../dom';
import { pageTheme } from '../view/theme';

export interface ILine {
  colour: string;
  x: number[];
  /** NaN and infinity leave a gap, and a cross at the top. */
  y: number[];
}

/** The indexes of a line, and of a point on it. */
export type Point = [line: number, index: number];

interface IListener {
  hovered(point: Point | null): void;
  clicked(point: Point): void;
}

const REACH_PIXELS = 24;
const CROSS_PIXELS = 4;
const GRID_COLOUR = '#80808026';
const DOUBLE_MS = 400;
const FEW_POINTS = 40;

export class Chart {
  readonly node = element('div', 'jp-pty-chart');
  private readonly title = element('div', 'jp-pty-chart-title');
  private readonly area = element('div', 'jp-pty-chart-area');
  private readonly observer = new ResizeObserver(() => this.plot?.setSize(this.size));
  private plot: uPlot | null = null;
  private lines: ILine[] = [];
  private shape = '';
  private isZoomed = false;
  private isDisposed = false;

  constructor(private readonly listener?: IListener) {
    this.node.append(this.title, this.area);
    this.observer.observe(this.area);
  }

  async show(title: string, lines: ILine[], isLog = false): Promise<void> {
    const { default: Plot } = await import('uplot');
    if (this.isDisposed) {
      return;
    }
    this.title.textContent = title;
    this.lines = lines;
    const fits = (y: number) => Number.isFinite(y) && (y > 0 || !isLog);
    const tables = lines.map(({ x, y }) => [apart(x), y.map((each) => (fits(each) ? each : null))]);
    const data = tables.length ? Plot.join(tables as uPlot.AlignedData[]) : [];
    const ink = pageTheme().foreground ?? 'grey';
    const shape = JSON.stringify([title, ink, isLog, lines.map(({ colour }) => colour)]);
    if (this.plot && shape === this.shape) {
      this.plot.setData(data, !this.isZoomed);
      if (this.isZoomed) {
        this.plot.redraw(true, true);
      }
      return;
    }
    this.plot?.destroy();
    [this.shape, this.isZoomed] = [shape, false];
    this.plot = new Plot(this.options(ink, isLog), data, this.area);
    this.listen(this.plot);
  }

  dispose(): void {
    this.isDisposed = true;
    this.observer.disconnect();
    this.plot?.destroy();
    this.plot = null;
  }

  private get size() {
    return { width: this.area.clientWidth, height: this.area.clientHeight };
  }

  private options(ink: string, isLog: boolean): uPlot.Options {
    const axis: uPlot.Axis = {
      stroke: ink,
      font: '11px system-ui, sans-serif',
      grid: { stroke: GRID_COLOUR, width: 1 },
      ticks: { show: false },
      values: (_, ticks: (number | null)[]) =>
        ticks.map((tick) => (tick === null ? '' : brief(tick))),
    };
    const series = this.lines.map(({ colour }, at): uPlot.Series => {
      const show = () => (this.lines[at]?.x.length ?? 0) <= FEW_POINTS;
      return { stroke: colour, width: 1.5, points: { show, size: 4, fill: colour } };
    });
    return {
      ...this.size,
      legend: { show: false },
      cursor: { points: { show: false }, y: false, drag: { dist: CROSS_PIXELS } },
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- it is only a type
      scales: { x: { time: false }, y: { distr: isLog ? 3 : 1 } },
      axes: [
        { ...axis, size: 24 },
        { ...axis, size: 56, space: 22 },
      ],
      series: [{}, ...series],
      hooks: {
        draw: [(plot) => this.drawCrosses(plot)],
        setSelect: [() => (this.isZoomed = true)],
      },
    };
  }

  private listen(plot: uPlot): void {
    plot.over.addEventListener('dblclick', () => (this.isZoomed = false));
    const { listener } = this;
    let timer: number | undefined;
    if (listener) {
      plot.over.addEventListener('mousemove', (event) => {
        const point = this.nearest(plot, event);
        plot.over.style.cursor = point ? 'pointer' : '';
        listener.hovered(point);
      });
      plot.over.addEventListener('mouseleave', () => listener.hovered(null));
      plot.over.addEventListener('click', (event) => {
        const point = this.nearest(plot, event);
        window.clearTimeout(timer);
        if (point && event.detail < 2) {
          // It may be the first of the two that zoom out.
          timer = window.setTimeout(() => listener.clicked(point), this.isZoomed ? DOUBLE_MS : 0);
        }
      });
    }
  }

  private nearest(plot: uPlot, { clientX, clientY }: MouseEvent): Point | null {
    const { left, top } = plot.over.getBoundingClientRect();
    let [found, least]: [Point | null, number] = [null, REACH_PIXELS];
    this.lines.forEach(({ x, y }, line) => {
      y.forEach((value, index) => {
        const down = Number.isFinite(value) ? plot.valToPos(value, 'y') : CROSS_PIXELS;
        const across = plot.valToPos(x[index] ?? 0, 'x');
        const distance = Math.hypot(left + across - clientX, top + down - clientY);
        if (distance < least) {
          [found, least] = [[line, index], distance];
        }
      });
    });
    return found;
  }

  private drawCrosses(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const arm = CROSS_PIXELS * devicePixelRatio;
    ctx.save();
    ctx.lineWidth = 1.5 * devicePixelRatio;
    for (const { x, y, colour } of this.lines) {
      const path = new Path2D();
      x.filter((_, index) => !Number.isFinite(y[index]))
        .map((each) => plot.valToPos(each, 'x', true))
        .filter((at) => at >= bbox.left - 1 && at <= bbox.left + bbox.width + 1)
        .forEach((at) => {
          const side = 2 * arm;
          const cross = `M${at - arm} ${bbox.top}l${side} ${side}m0 ${-side}l${-side} ${side}`;
          path.addPath(new Path2D(cross));
        });
      ctx.strokeStyle = colour;
      ctx.stroke(path);
    }
    ctx.restore();
  }
}

export function brief(value: number): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(6));
  return size && (size < 1e-3 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

/** uPlot keeps one value for each x, and a spike may share its x with its neighbours. */
function apart(x: number[]): number[] {
  let last = -Infinity;
  return x.map((each) => (last = Math.max(each, last + 1e-6)));
}
