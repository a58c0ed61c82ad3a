/** Searches all that terminals have printed, as the person types. */

import { caseSensitiveIcon, moveUpIcon, regexIcon } from '@jupyterlab/ui-components';

import type { IPtyModel } from '../api/model';
import type { Match } from '../api/generated';
import { element } from '../dom';
import { iconButton, textField, Toggle } from '../lists/controls';
import { clock, counted, details } from '../lists/format';
import { entry, FilteredList } from '../lists/filtered';
import type { OpenOutput } from '../lists/filtered';
import type { Row } from '../lists/rows';
import { shorten } from '../wording';

const PAGE_SIZE = 50;
/** Characters kept before the first hit, so that the hit is in view. */
const LEAD = 40;
const COMMAND_LENGTH = 60;

export class SearchList extends FilteredList {
  private readonly query = textField('Search all output');
  private readonly matchCase = new Toggle('Match case', caseSensitiveIcon, () => this.refilter());
  private readonly regex = new Toggle('Use a regular expression', regexIcon, () => this.refilter());
  private matches: Match[] = [];
  private nextPage: string | null = null;

  constructor(
    model: IPtyModel,
    private readonly openOutput: OpenOutput,
  ) {
    super(model, PAGE_SIZE);
    this.setFilters(this.query, this.matchCase.node, this.regex.node, this.terminal.node);
    this.query.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter') {
        this.refilter();
      }
    });
  }

  protected async load(signal: AbortSignal): Promise<void> {
    this.matches = [];
    this.nextPage = null;
    if (this.query.value) {
      await this.extend(signal);
    } else {
      this.present([], 'Type to search everything that terminals have printed, live or ended.');
    }
  }

  /** The host may end a page early, even with no hit, while there is history left to search. */
  protected override async extend(signal: AbortSignal): Promise<void> {
    const wanted = this.matches.length + PAGE_SIZE;
    do {
      const args = {
        query: this.query.value,
        regex: this.regex.on,
        ignore_case: !this.matchCase.on,
        terminal: this.terminal.value,
        limit: wanted - this.matches.length,
        page: this.nextPage,
      };
      const page = await this.model.call('search_output', args, signal);
      this.matches.push(...page.matches);
      this.nextPage = page.next_page;
      this.showMatches(this.matches.length < wanted);
    } while (this.nextPage !== null && this.matches.length < wanted);
  }

  private showMatches(wantsMore: boolean): void {
    const rows = this.matches.map((match) => hitRow(match, this.openOutput));
    const count = counted(rows.length, 'match', 'matches');
    if (this.nextPage === null) {
      this.present(rows, rows.length ? count : 'No matches.');
    } else {
      this.present(rows, wantsMore ? `${count} so far…` : `The newest ${count}`, !wantsMore);
    }
  }
}

/** It opens the transcript at the line, and its button at the start of the command. */
export function hitRow(match: Match, openOutput: OpenOutput, lead = LEAD): Row {
  const { terminal, line } = match;
  const render = () => {
    const command = shorten(match.command ?? '', COMMAND_LENGTH);
    const facts = details(
      terminal,
      command && element('code', '', command),
      `line ${line}`,
      clock(match.time),
    );
    const goToCommand = () => openOutput(terminal, line, match.command_id);
    const links = command ? [iconButton(`Go to ${command}`, moveUpIcon, goToCommand)] : [];
    return entry([highlighted(match, lead), facts], () => openOutput(terminal, line), ...links);
  };
  return { key: `${terminal} ${line}`, version: JSON.stringify([match.text, match.spans]), render };
}

function highlighted({ text, spans }: Match, lead: number): HTMLElement {
  // The host counts code points, where a string's indices count UTF-16 units.
  const characters = Array.from(text);
  const part = (start: number, end?: number) => characters.slice(start, end).join('');
  let done = Math.max(0, (spans[0]?.[0] ?? 0) - lead);
  const node = element('span', 'jp-pty-entry-code', done ? '…' : '');
  for (const [start = 0, end = 0] of spans) {
    node.append(part(done, start), element('mark', '', part(start, end)));
    done = end;
  }
  node.append(part(done));
  return node;
}
