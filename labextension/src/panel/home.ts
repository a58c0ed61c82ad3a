/** What the panel opens on: the jobs and the terminals, and the field that searches them. */

import { searchIcon } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';
import { Panel, Widget } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { JobList } from '../jobs/list';
import type { Options } from '../options';
import { Group } from './group';
import { HitList } from './hits';
import { TerminalList } from './list';
import { picture, quietButton, textButton } from './parts';

export class Home extends Panel {
  readonly terminals: TerminalList;
  private readonly field = element('input');
  private readonly groups: Group[];
  private isHeld = false;

  constructor(
    model: IPtyModel,
    commands: CommandRegistry,
    options: Options,
    menuButton: HTMLElement,
  ) {
    super();
    this.addClass('jp-pty-home');
    const run = (command: string, args: Arguments = {}) => void commands.execute(command, args);
    const jobs = new JobList(model, ({ terminal }) => run(CommandIDs.open, { terminal }));
    const hits = new HitList(model, (terminal, line) => {
      run(CommandIDs.openTranscript, { terminal, line });
    });
    const plot = quietButton(['Plot'], () => run(CommandIDs.plot));
    plot.title = 'Plot the metrics of the latest runs';
    jobs.presented.connect(() => (plot.hidden = jobs.rows.keys.length === 0));
    const seeAll = quietButton(['See All'], () => {
      run(CommandIDs.search, { query: this.field.value.trim() });
    });
    seeAll.title = 'Every match, with regular expressions and more';
    this.terminals = new TerminalList(model, commands, options);
    const output = new Group('Output', hits, seeAll);
    output.hide();
    this.groups = [new Group('Jobs', jobs, plot), new Group('Terminals', this.terminals), output];
    const create = textButton('New Terminal', () => run(CommandIDs.create));
    const bar = element('div', 'jp-pty-bar', create, menuButton);
    const head = element('div', 'jp-pty-panel-head', bar, this.searchBox());
    [new Widget({ node: head }), ...this.groups].forEach((each) => this.addWidget(each));
    this.field.addEventListener('input', () => {
      const query = this.field.value.trim();
      jobs.setFilter(query);
      this.terminals.setFilter(query);
      output.setHidden(!query);
      hits.setQuery(query);
    });
    this.terminals.node.addEventListener('pointermove', () => this.holdStill(true));
    this.terminals.node.addEventListener('pointerleave', () => this.holdStill(false));
    // Who types is not aiming, wherever the pointer rests.
    this.node.addEventListener('keydown', () => this.holdStill(false), true);
    this.field.addEventListener('input', () => this.holdStill(false));
    this.groups.forEach(({ list }, index) => {
      list.rows.leaveUpwards = () => this.goUpFrom(index);
      list.rows.leaveDownwards = () => this.enterFrom(index + 1);
    });
  }

  focus(): void {
    if (!this.terminals.focus()) {
      this.field.focus();
    }
  }

  /** No terminal's row may move under the pointer, or a click would hit another's button. */
  private holdStill(holds: boolean): void {
    if (holds !== this.isHeld) {
      this.isHeld = holds;
      const jobsHeight = this.groups[0]?.node.getBoundingClientRect().height;
      this.node.style.gridTemplateRows = holds ? `max-content ${jobsHeight}px` : '';
      this.terminals.holdStill(holds);
    }
  }

  private searchBox(): HTMLElement {
    const { field } = this;
    Object.assign(field, { type: 'search', spellcheck: false });
    field.placeholder = 'Search terminals and output';
    field.setAttribute('aria-label', field.placeholder);
    field.addEventListener('keydown', (event) => {
      if (event.key === 'ArrowDown' || event.key === 'Enter') {
        event.preventDefault();
        if (event.key === 'ArrowDown' || !this.terminals.focus()) {
          this.enterFrom(0);
        }
      }
    });
    return element('label', 'jp-pty-panel-search', picture(searchIcon), field);
  }

  private enterFrom(index: number): void {
    const group = this.groups.slice(index).find(({ hasRowsInSight }) => hasRowsInSight);
    group?.list.rows.moveTo(0);
  }

  private goUpFrom(index: number): void {
    const above = this.groups.slice(0, index).filter(({ hasRowsInSight }) => hasRowsInSight);
    const group = above.pop();
    if (group) {
      group.list.rows.moveTo(Infinity);
    } else {
      this.field.focus();
    }
  }
}
