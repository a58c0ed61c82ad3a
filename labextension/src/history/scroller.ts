/**
 * Scrolls through any number of lines, with elements only for those in view.
 *
 * Browsers cap an element's height, at about a million rows. So the place is kept here, in lines,
 * and the scrollbar only stands for it: past the cap a pixel of it is several lines, while the
 * wheel and the keys still move by single ones.
 */

import { element } from '../dom';

const ROW_HEIGHT = 18;
/** Under Firefox's cap, and low enough that scroll offsets stay exact. */
const TALLEST = 4_000_000;
/** Lines beyond each edge that are fetched ahead. */
const AHEAD = 60;

export interface ILines {
  readonly total: number;
  line(number: number): string | undefined;
  want(first: number, last: number): void;
}

export class Scroller {
  private readonly layer = element('div', 'jp-pty-lines-layer');
  private readonly track = element('div', 'jp-pty-lines-track', this.layer);
  readonly node = element('div', 'jp-pty-lines', this.track);
  private readonly rows = new Map<number, HTMLElement>();
  /** How many lines are above the view, with a fraction. */
  private top = 0;
  private pinnedToEnd = true;
  private marked: number | null = null;
  /** A line to bring to the middle once the view has a size. */
  private sought: number | null = null;
  /** Where we left the scrollbar, to tell the person's scrolling from the echo of ours. */
  private barOffset = 0;

  constructor(
    private readonly lines: ILines,
    private readonly onDraw: (rows: ReadonlyMap<number, HTMLElement>) => void,
  ) {
    const { node } = this;
    node.tabIndex = 0;
    node.setAttribute('role', 'region');
    node.setAttribute('aria-label', 'Transcript');
    node.style.setProperty('--pty-row-height', `${ROW_HEIGHT}px`);
    node.addEventListener('scroll', () => this.onScroll());
    node.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    node.addEventListener('keydown', (event) => this.onKey(event));
    node.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.line) {
        this.marked = Number(target.dataset.line);
        this.draw();
      }
    });
  }

  /** The marked line while that is in view, or else the first. */
  get place(): number {
    const { marked, top } = this;
    const isInView = marked !== null && top < marked && marked - 1 < top + this.height;
    return isInView ? marked : Math.floor(top) + 1;
  }

  goTo(line: number): void {
    this.marked = this.sought = Math.max(1, Math.min(line, this.lines.total));
    this.update();
  }

  /** Text has come. The scrollbar is left alone, since the person may be dragging it. */
  redraw(): void {
    const { clientHeight } = this.node;
    if (clientHeight) {
      this.draw();
    }
    // A long line brings a horizontal scrollbar, which takes from the height.
    if (this.node.clientHeight !== clientHeight) {
      this.update();
    }
  }

  /** The number of lines or the view's size has changed. */
  update(): void {
    if (!this.node.clientHeight) {
      return;
    }
    this.track.style.height = `${Math.min(this.lines.total * ROW_HEIGHT, TALLEST)}px`;
    this.node.style.setProperty('--pty-digits', `${String(this.lines.total).length}ch`);
    const { sought } = this;
    this.sought = null;
    if (sought === null) {
      this.moveTo(this.pinnedToEnd ? Infinity : this.top);
    } else {
      this.moveTo(sought - Math.ceil(this.height / 2));
      this.pinnedToEnd = false;
    }
  }

  /** Those that the page's selection touches, in order. */
  selectedRows(): HTMLElement[] {
    const selection = document.getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
    const rows = this.layer.querySelectorAll<HTMLElement>('.jp-pty-line');
    return Array.from(rows).filter((row) => range?.intersectsNode(row));
  }

  /** In lines. */
  private get height(): number {
    return this.node.clientHeight / ROW_HEIGHT;
  }

  private get lastTop(): number {
    return Math.max(0, this.lines.total - this.height);
  }

  private get barRange(): number {
    return this.track.offsetHeight - this.node.clientHeight;
  }

  private moveTo(top: number): void {
    this.setTop(top);
    this.node.scrollTop = this.lastTop && (this.top / this.lastTop) * this.barRange;
    this.barOffset = this.node.scrollTop;
  }

  private setTop(top: number): void {
    this.top = Math.max(0, Math.min(top, this.lastTop));
    this.pinnedToEnd = this.top === this.lastTop;
    this.draw();
  }

  private onScroll(): void {
    const { scrollTop, clientHeight } = this.node;
    if (clientHeight && scrollTop !== this.barOffset) {
      this.barOffset = scrollTop;
      const atEnd = this.barRange - scrollTop < 1;
      this.setTop(atEnd ? Infinity : (scrollTop / this.barRange) * this.lastTop);
    }
  }

  private onWheel(event: WheelEvent): void {
    if (this.lines.total * ROW_HEIGHT > TALLEST && !event.ctrlKey && !event.shiftKey) {
      event.preventDefault();
      const pixels = [1, ROW_HEIGHT, this.node.clientHeight][event.deltaMode] ?? 1;
      this.node.scrollLeft += event.deltaX * pixels;
      this.moveTo(this.top + (event.deltaY * pixels) / ROW_HEIGHT);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(this.height) - 1);
    const steps: Partial<Record<string, number>> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      ' ': event.shiftKey ? -page : page,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    if (step !== undefined) {
      event.preventDefault();
      this.moveTo(this.top + step);
    } else if (event.key === 'a' && (event.ctrlKey || event.metaKey) && this.lines.total) {
      event.preventDefault();
      this.row(1);
      this.row(this.lines.total);
      document.getSelection()?.selectAllChildren(this.layer);
      this.draw();
    }
  }

  /** Rows that stay in view keep their elements, as do a selection's ends, so that it lasts. */
  private draw(): void {
    const first = Math.floor(this.top) + 1;
    const last = Math.min(this.lines.total, Math.ceil(this.top + this.height));
    const selected = this.selectedRows();
    for (const [number, row] of this.rows) {
      row.classList.toggle('jp-mod-away', number < first || number > last);
      if (row.matches('.jp-mod-away') && row !== selected.at(0) && row !== selected.at(-1)) {
        row.remove();
        this.rows.delete(number);
      }
    }
    for (let number = first; number <= last; number++) {
      const row = this.row(number);
      const text = this.lines.line(number) ?? row.textContent;
      if (row.textContent !== text) {
        row.textContent = text;
      }
      row.classList.toggle('jp-mod-marked', number === this.marked);
    }
    this.layer.style.height = `${Math.min(this.node.clientHeight, this.track.offsetHeight)}px`;
    this.layer.style.setProperty('--pty-shift', `${-Math.round((this.top % 1) * ROW_HEIGHT)}px`);
    this.lines.want(first - AHEAD, last + AHEAD);
    this.onDraw(this.rows);
  }

  private row(number: number): HTMLElement {
    let row = this.rows.get(number);
    if (!row) {
      row = element('div', 'jp-pty-line');
      row.dataset.line = String(number);
      const next = Math.min(...[...this.rows.keys()].filter((other) => other > number));
      this.layer.insertBefore(row, this.rows.get(next) ?? null);
      this.rows.set(number, row);
    }
    return row;
  }
}
