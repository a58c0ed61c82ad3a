/** The plugin that plays a terminal, or one of its commands, back in a tab. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { runIcon } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import type { Terminal } from '../api/generated';
import { chooseTerminal } from '../lists/choose';
import { reveal } from '../lists/place';
import { shorten } from '../wording';
import { Player } from './player';

class ReplayTab extends Widget {
  readonly player: Player;

  constructor(model: IPtyModel, terminal: Terminal, command: number | null) {
    super();
    this.addClass('jp-pty-replay-tab');
    Object.assign(this.title, { label: `Replay: ${terminal.name}`, icon: runIcon, closable: true });
    const source = async (offset: number, max_bytes: number) => {
      const args = { terminal: terminal.id, command_id: command, offset, max_bytes };
      const page = await model.call('read_recording', args);
      this.title.label = `Replay: ${shorten(page.command ?? page.terminal, 40)}`;
      return page;
    };
    this.player = new Player(source, { speed: 1, skipIdle: true }, true);
    this.node.append(this.player.node);
    // What is erased from history must not stay on show.
    model.terminalsChanged.connect(() => model.find(terminal.id) ?? this.dispose(), this);
  }

  override dispose(): void {
    if (!this.isDisposed) {
      this.player.dispose();
      super.dispose();
    }
  }

  protected override onActivateRequest(): void {
    this.player.node.focus();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }
}

const replay: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:replay',
  description: 'Plays a terminal or a command back.',
  autoStart: true,
  requires: [IPtyModel],
  optional: [ICommandPalette],
  activate(app, model: IPtyModel, palette: ICommandPalette | null) {
    if (!model.enabled) {
      return;
    }
    const tabs = new Map<string, ReplayTab>();
    const properties = { terminal: { type: 'string' }, command: { type: 'integer' } };
    app.commands.addCommand(CommandIDs.replay, {
      label: ({ terminal }) => (terminal ? 'Replay' : 'Replay a Terminal…'),
      icon: ({ terminal }) => (terminal ? runIcon : undefined),
      describedBy: { args: { type: 'object', properties } },
      async execute({ terminal: given, command }) {
        await model.ready;
        const wanted = typeof given === 'string' ? given : await chooseTerminal(model, 'Replay');
        const terminal = model.find(wanted ?? '');
        if (!terminal) {
          return;
        }
        const commandId = typeof command === 'number' ? command : null;
        const id = `jp-pty-replay-${terminal.id}-${commandId ?? 'all'}`;
        tabs.get(id)?.player.startOver();
        const tab = tabs.get(id) ?? new ReplayTab(model, terminal, commandId);
        if (!tabs.has(id)) {
          tabs.set((tab.id = id), tab);
          tab.disposed.connect(() => tabs.delete(id));
        }
        reveal(app, tab);
      },
    });
    palette?.addItem({ command: CommandIDs.replay, category: PALETTE_CATEGORY });
  },
};

export default [replay];
