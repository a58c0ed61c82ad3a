/** The commands that open the grid, and add, visit and close its panes. */

import { InputDialog } from '@jupyterlab/apputils';
import type { ICommandPalette } from '@jupyterlab/apputils';
import type { CommandRegistry } from '@lumino/commands';
import type { ReadonlyPartialJSONObject } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import type { PaneKind } from '../api/generated';
import type { Arguments } from '../api/rest';
import { reportFailure } from '../failures';
import { chooseTerminal } from '../lists/choose';
import type { PaneSurroundings } from './contents';
import { gridIcon } from './icon';
import { GridCommandIDs } from './ids';
import { absolute } from './paths';
import type { GridTab } from './tab';

const PATH_LABELS = { files: 'File Browser', editor: 'File Editor…', viewer: 'File Viewer…' };
const FILE_ITEM = '.jp-DirListing-item[data-isdir="false"]';

type PathKind = Exclude<PaneKind, 'terminal'>;
export type AddCommand = (id: string, options: CommandRegistry.ICommandOptions) => void;

/** A command's failure becomes a notification. */
export function commandAdder(commands: CommandRegistry): AddCommand {
  return (id, options) => {
    const execute = async (args: ReadonlyPartialJSONObject) => {
      try {
        await options.execute(args);
      } catch (error) {
        reportFailure(error);
      }
    };
    commands.addCommand(id, { describedBy: { args: { type: 'object' } }, ...options, execute });
  };
}

export function addPaneCommands(
  { app, model, options, browsers }: PaneSurroundings,
  tab: GridTab,
  palette: ICommandPalette | null,
): void {
  const add = commandAdder(app.commands);
  const folder = () => browsers?.tracker.currentWidget?.model.path ?? '';
  const openPane = async (args: Arguments<'open_pane'>) => {
    const grid = await model.call('open_pane', args);
    tab.open().present(grid);
  };
  const openPath = (kind: unknown, path: string) =>
    openPane({ kind: kind as PathKind, path: absolute(model.root, path) });
  const named = (label: string) => (args: ReadonlyPartialJSONObject) =>
    args.isPalette ? `Add to Grid: ${label}` : label;

  add(CommandIDs.grid, {
    label: 'Show Terminal Grid',
    caption: 'Show the grid of terminals and files',
    icon: ({ isPalette }) => (isPalette ? undefined : gridIcon),
    execute: () => tab.open(),
  });
  add(CommandIDs.openInGrid, {
    label: (args) => (args.isPalette || args.inGrid ? named('Terminal…')(args) : 'Open in Grid'),
    execute: async (args) => {
      const terminal = args.terminal ?? (await chooseTerminal(model, 'Add to Grid'));
      if (typeof terminal === 'string') {
        await openPane({ terminal });
      }
    },
  });
  add(GridCommandIDs.newTerminal, {
    label: named('New Terminal'),
    execute: async () => {
      const args = { cwd: absolute(model.root, folder()), shell: options.current.shell || null };
      const { id } = await model.call('create_terminal', args);
      await openPane({ terminal: id });
    },
  });
  add(GridCommandIDs.addPath, {
    label: (args) => named(PATH_LABELS[args.kind as PathKind])(args),
    execute: async ({ kind }) => {
      const path = kind === 'files' ? folder() : await askForFile(folder());
      if (path !== null) {
        await openPath(kind, path);
      }
    },
  });
  add(GridCommandIDs.addSelected, {
    label: ({ kind }) => (kind === 'viewer' ? 'View in Grid' : 'Open in Grid'),
    icon: gridIcon,
    execute: async ({ kind }) => {
      for (const { path, type } of [...(browsers?.tracker.currentWidget?.selectedItems() ?? [])]) {
        await openPath(type === 'directory' ? 'files' : kind, path);
      }
    },
  });

  const command = GridCommandIDs.addSelected;
  const selector = '.jp-DirListing-item';
  app.contextMenu.addItem({ command, selector, args: { kind: 'editor' }, rank: 3 });
  app.contextMenu.addItem({ command, selector: FILE_ITEM, args: { kind: 'viewer' }, rank: 3 });
  const offer = (id: string, args = {}) =>
    palette?.addItem({
      command: id,
      category: PALETTE_CATEGORY,
      args: { ...args, isPalette: true },
    });
  [CommandIDs.grid, CommandIDs.openInGrid, GridCommandIDs.newTerminal].forEach((id) => offer(id));
  Object.keys(PATH_LABELS).forEach((kind) => offer(GridCommandIDs.addPath, { kind }));
}

export function addKeyboardCommands(
  commands: CommandRegistry,
  tab: GridTab,
  palette: ICommandPalette | null,
): void {
  const add = commandAdder(commands);
  const isEnabled = () => tab.view?.isVisible ?? false;
  for (const [command, label, execute] of [
    [GridCommandIDs.nextPane, 'Go to Next Grid Pane', () => tab.view?.focusNext(1)],
    [GridCommandIDs.previousPane, 'Go to Previous Grid Pane', () => tab.view?.focusNext(-1)],
    [GridCommandIDs.closePane, 'Close Grid Pane', () => tab.view?.closeFocused()],
  ] as const) {
    add(command, { label, isEnabled, execute });
    palette?.addItem({ command, category: PALETTE_CATEGORY });
  }
  for (const [command, key] of [
    [GridCommandIDs.nextPane, 'Alt PageDown'],
    [GridCommandIDs.previousPane, 'Alt PageUp'],
  ] as const) {
    commands.addKeyBinding({ command, keys: [key], selector: '.jp-pty-grid' });
  }
}

async function askForFile(folder: string): Promise<string | null> {
  const text = folder && `${folder}/`;
  const { value } = await InputDialog.getText({
    title: 'Add to Grid',
    label: "The file's path, from Jupyter's root folder",
    text,
  });
  return value;
}
