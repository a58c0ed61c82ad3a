/** The few pages of a transcript that are near the view, fetched as they are needed. */

import type { IPtyModel } from '../api/model';

const PAGE_LINES = 200;
const PAGES_KEPT = 30;
const REQUEST_CHARS = 200_000;
export const LONGEST_LINE = 10_000;

interface Page {
  lines: string[];
  /** It is still shown, until a fresh one has come. */
  stale: boolean;
}

export interface IPagesListener {
  loaded(): void;
  failed(error: unknown): void;
}

export class Pages {
  total = 0;
  /** The last line that can no longer change. */
  settled = 0;
  /** In order of last use. */
  private readonly pages = new Map<number, Page>();
  private readonly requests = new Map<number, AbortController>();
  private generation = 0;

  constructor(
    private readonly model: IPtyModel,
    private readonly terminal: string,
    private readonly listener: IPagesListener,
  ) {}

  /** Lines count from 1. Undefined until its page has come. */
  line(number: number): string | undefined {
    return this.pages.get(pageOf(number))?.lines[(number - 1) % PAGE_LINES];
  }

  /** Learn the transcript's length anew. Its last lines may have been redrawn, too. */
  async refresh(signal: AbortSignal): Promise<void> {
    const args = { terminal: this.terminal, tail: 1, max_chars: 1 };
    const end = await this.model.call('read_output', args, signal);
    this.total = end.total_lines;
    this.settled = end.cursor;
    this.generation++;
    this.pages.forEach((page) => (page.stale = true));
  }

  /** Fetch what these lines need, and give up on pages that have scrolled away. */
  want(first: number, last: number): void {
    const low = pageOf(Math.max(1, first));
    const high = pageOf(Math.min(this.total, last));
    for (const [index, request] of this.requests) {
      if (index < low || index > high) {
        request.abort();
        this.requests.delete(index);
      }
    }
    for (let index = low; index <= high; index++) {
      const page = this.pages.get(index);
      if (page) {
        this.keep(index, page);
      }
      if ((!page || page.stale) && !this.requests.has(index)) {
        void this.fetch(index);
      }
    }
  }

  abort(): void {
    this.requests.forEach((request) => request.abort());
    this.requests.clear();
  }

  private async fetch(index: number): Promise<void> {
    const request = new AbortController();
    const { generation } = this;
    this.requests.set(index, request);
    try {
      const lines = await this.read(index * PAGE_LINES, request.signal);
      this.requests.delete(index);
      this.keep(index, { lines, stale: generation !== this.generation });
      this.listener.loaded();
    } catch (error) {
      if (!request.signal.aborted) {
        this.requests.delete(index);
        this.listener.failed(error);
      }
    }
  }

  /** Long lines make a reply end early, or within a line, whose rest is then passed over. */
  private async read(after: number, signal: AbortSignal): Promise<string[]> {
    const lines: string[] = [];
    while (lines.length < PAGE_LINES && after + lines.length < this.total) {
      const args = {
        terminal: this.terminal,
        since: after + lines.length,
        head: PAGE_LINES - lines.length,
        max_chars: REQUEST_CHARS,
      };
      const { text } = await this.model.call('read_output', args, signal);
      if (!text) {
        break;
      }
      lines.push(...text.replace(/\n$/, '').split('\n').map(shortened));
    }
    return lines;
  }

  private keep(index: number, page: Page): void {
    this.pages.delete(index);
    this.pages.set(index, page);
    for (const old of [...this.pages.keys()].slice(0, -PAGES_KEPT)) {
      this.pages.delete(old);
    }
  }
}

function pageOf(line: number): number {
  return Math.floor((line - 1) / PAGE_LINES);
}

function shortened(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}… (cut)` : line;
}
