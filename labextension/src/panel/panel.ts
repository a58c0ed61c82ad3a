/** The side panel: its toolbar, its notice, the jobs, the terminals and one terminal's checkpoints. */

import { addIcon, CommandToolbarButton, PanelWithToolbar } from '@jupyterlab/ui-components';
import { SidePanel, Toolbar, ToolbarButton } from '@jupyterlab/ui-components';
import type { CommandRegistry } from '@lumino/commands';
import { AccordionPanel, Widget } from '@lumino/widgets';
import type { PanelLayout } from '@lumino/widgets';

import { CommandIDs } from '../api/commands';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { plotIcon, ptyIcon } from '../icons';
import { JobList } from '../jobs/list';
import type { TerminalActions } from '../manage/actions';
import type { Options } from '../options';
import { CheckpointList } from './checkpoints';
import { TerminalList } from './list';
import { TerminalMenu } from './menu';
import { emptyState, textButton } from './parts';

const TOOLS = [
  CommandIDs.search,
  CommandIDs.history,
  CommandIDs.activity,
  CommandIDs.grid,
  CommandIDs.import,
  CommandIDs.connectAgent,
];
/** In pixels: two rows and a half, so that it shows that there are more. */
const LEAST_SECTION_HEIGHT = 110;
const WELCOME =
  'No terminals yet. Those that you, your notebooks and your agents start are listed here, ' +
  'and keep running when Jupyter stops.';
const HOST_AWAY =
  'The terminal host or the Jupyter server is away. Jobs usually run on, and this list may be ' +
  'out of date. Reconnecting…';

export class TerminalPanel extends SidePanel {
  readonly list: TerminalList;
  private readonly jobs: JobList;
  private readonly terminalSection = new PanelWithToolbar();
  private readonly checkpoints: CheckpointList;
  private readonly checkpointSection = new PanelWithToolbar();
  private readonly notice = element('div', 'jp-pty-away');
  private readonly filter = element('input', 'jp-pty-filter');
  private readonly addCheckpoint = new ToolbarButton({
    icon: addIcon,
    tooltip: 'Add a checkpoint',
    onClick: () => this.execute(CommandIDs.addCheckpoint, this.list.selected?.id),
  });

  constructor(
    private readonly model: IPtyModel,
    private readonly commands: CommandRegistry,
    actions: TerminalActions,
    options: Options,
  ) {
    super();
    this.id = 'jp-pty-panel';
    this.addClass('jp-pty-panel');
    this.title.icon = ptyIcon;
    this.title.caption = 'Persistent Terminals';
    this.node.setAttribute('role', 'region');
    this.node.setAttribute('aria-label', this.title.caption);
    const menu = new TerminalMenu(commands, () => this.list.focus());
    this.list = new TerminalList(
      model,
      options,
      {
        execute: (command, id) => this.execute(command, id),
        showMenu: (id, x, y) => menu.open(id, x, y),
      },
      emptyState(
        WELCOME,
        textButton('New Terminal', () => this.execute(CommandIDs.create)),
        textButton('Connect an Agent', () => this.execute(CommandIDs.connectAgent)),
      ),
    );
    this.jobs = new JobList(model, ({ terminal }) => this.execute(CommandIDs.open, terminal));
    this.checkpoints = new CheckpointList(model, commands, actions);
    this.addHead();
    this.addSections();
    this.list.selectionChanged.connect(() => this.showSelected(), this);
    model.terminalsChanged.connect(() => this.showSelected(), this);
    model.connectionChanged.connect(() => this.showConnection(), this);
    void model.ready.then(() => this.showConnection());
    this.showSelected();
  }

  /** To be called once every plugin has added its commands, since some may be disabled. */
  addTools(): void {
    const { commands, toolbar } = this;
    const add = (id: string) =>
      toolbar.addItem(id, new CommandToolbarButton({ commands, id, label: '' }));
    [CommandIDs.create, CommandIDs.createWithOptions].forEach(add);
    toolbar.addItem('spacer', Toolbar.createSpacerItem());
    TOOLS.filter((id) => commands.hasCommand(id)).forEach(add);
  }

  /** A further section, closed at first, with a + that runs `onAdd`. */
  addSection(label: string, body: Widget, tooltip: string, onAdd: () => void): void {
    const section = new PanelWithToolbar();
    section.title.label = label;
    section.addWidget(body);
    section.toolbar.addItem('add', new ToolbarButton({ icon: addIcon, tooltip, onClick: onAdd }));
    this.addWidget(section);
    if (this.content instanceof AccordionPanel) {
      this.content.collapse(this.widgets.length - 1);
    }
  }

  protected override onActivateRequest(): void {
    this.list.focus();
  }

  private addHead(): void {
    const { filter, notice } = this;
    notice.setAttribute('role', 'status');
    filter.type = 'search';
    filter.placeholder = 'Filter terminals';
    filter.title = 'By name, command, folder or agent';
    filter.setAttribute('aria-label', filter.placeholder);
    filter.addEventListener('input', () => this.list.setFilter(filter.value));
    filter.addEventListener('keydown', (event) => {
      if (event.key === 'ArrowDown' || event.key === 'Enter') {
        event.preventDefault();
        this.list.focus();
      }
    });
    const head = new Widget({ node: element('div', 'jp-pty-panel-head', filter, notice) });
    const { toolbar } = this;
    const layout = this.layout as PanelLayout;
    layout.insertWidget(layout.widgets.indexOf(toolbar) + 1, head);
  }

  private addSections(): void {
    const { terminalSection } = this;
    const jobSection = new PanelWithToolbar();
    jobSection.title.label = 'Jobs';
    jobSection.addWidget(this.jobs);
    const plot = () => this.execute(CommandIDs.plot);
    const tooltip = 'Plot the latest runs';
    jobSection.toolbar.addItem(
      'plot',
      new ToolbarButton({ icon: plotIcon, tooltip, onClick: plot }),
    );
    this.addWidget(jobSection);
    terminalSection.title.label = 'Terminals';
    terminalSection.addWidget(this.list);
    this.checkpointSection.addWidget(this.checkpoints);
    this.checkpointSection.toolbar.addItem('add', this.addCheckpoint);
    this.addWidget(terminalSection);
    this.addWidget(this.checkpointSection);
    if (this.content instanceof AccordionPanel) {
      this.content.expansionToggled.connect((accordion, index) => {
        this.makeRoomFor(accordion, index);
        this.shareHeight();
      }, this);
      this.shareHeight();
    }
  }

  /** In a low window, a section that opens closes the others, but for the terminals. */
  private makeRoomFor(accordion: AccordionPanel, index: number): void {
    const open = this.widgets.flatMap(({ isHidden }, each) => (isHidden ? [] : [each]));
    const titles = accordion.titles.reduce((sum, { offsetHeight }) => sum + offsetHeight, 0);
    const room = accordion.node.offsetHeight - titles;
    if (titles && open.includes(index) && room < open.length * LEAST_SECTION_HEIGHT) {
      const kept = [index, this.widgets.indexOf(this.terminalSection)];
      open.filter((each) => !kept.includes(each)).forEach((each) => accordion.collapse(each));
    }
  }

  /** Lumino would open a section at the height that it last had, which at first is none. */
  private shareHeight(): void {
    const shares = this.widgets.map((section) =>
      section.isHidden ? 0 : section === this.checkpointSection ? 3 : 7,
    );
    if (this.content instanceof AccordionPanel) {
      this.content.setRelativeSizes(shares);
    }
  }

  private showSelected(): void {
    const { selected } = this.list;
    this.checkpoints.setTerminal(selected);
    this.addCheckpoint.enabled = selected !== undefined;
    this.checkpointSection.title.label = selected ? `Checkpoints: ${selected.name}` : 'Checkpoints';
  }

  private showConnection(): void {
    const { connected, refusal } = this.model;
    this.notice.textContent = connected ? '' : (refusal ?? HOST_AWAY);
    this.toggleClass('jp-pty-mod-away', !connected);
    // The notice takes room from the sections, which Lumino lays out by hand.
    this.content.fit();
  }

  private execute(command: string, terminal?: string): void {
    void this.commands.execute(command, { terminal });
  }
}
