/** The newest lines of output that hold what is in the panel's search field. */

import type { IPtyModel } from '../api/model';
import type { Match, Matches } from '../api/generated';
import { hitRow } from '../history/search';
import type { OpenOutput } from '../lists/filtered';
import { Section } from './section';

const MOST_HITS = 20;
/** Characters kept before a hit: the panel is narrow. */
const LEAD = 10;
/** Milliseconds without a key before what was typed is looked up. */
const TYPING_PAUSE = 200;

export class HitList extends Section {
  private query = '';

  constructor(
    model: IPtyModel,
    private readonly openOutput: OpenOutput,
  ) {
    super(model, 'hits', 'jp-pty-hit-list', 'ul');
  }

  setQuery(query: string): void {
    this.query = query;
    this.present([], 'Searching…');
    this.restart(TYPING_PAUSE);
  }

  /** The host may end a page early, even with no hit, while there is history left to search. */
  protected async load(signal: AbortSignal): Promise<void> {
    const hits: Match[] = [];
    let page: string | null = null;
    do {
      const args = { query: this.query, ignore_case: true, limit: MOST_HITS - hits.length, page };
      const found: Matches = await this.model.call('search_output', args, signal);
      hits.push(...found.matches);
      page = found.next_page;
      const rows = hits.map((hit) => hitRow(hit, this.openOutput, LEAD));
      const ifNone = page === null ? 'No terminal has printed that.' : 'Searching…';
      this.present(rows, rows.length ? '' : ifNone);
    } while (page !== null && hits.length < MOST_HITS);
  }
}
