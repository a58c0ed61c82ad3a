/** The commands that create terminals and act on one. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { ICommandPalette } from '@jupyterlab/apputils';
import type { FileBrowser } from '@jupyterlab/filebrowser';
import { addIcon, closeIcon, deleteIcon, editIcon } from '@jupyterlab/ui-components';
import { linkIcon, refreshIcon, settingsIcon, stopIcon } from '@jupyterlab/ui-components';
import type { LabIcon } from '@jupyterlab/ui-components';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import type { IPtyModel } from '../api/model';
import type { AgentAccess, Terminal } from '../api/generated';
import { reportFailure } from '../failures';
import { agentIcon, checkpointIcon, optionsIcon, ptyIcon } from '../icons';
import { ACCESS_LEVELS } from '../tabs/access';
import type { TerminalTabs } from '../tabs/tabs';
import type { TerminalActions } from './actions';
import { showConnectDialog } from './connect';

export interface ICommandParts {
  app: JupyterFrontEnd;
  model: IPtyModel;
  tabs: TerminalTabs;
  actions: TerminalActions;
  palette: ICommandPalette | null;
  fileBrowser: () => FileBrowser | null;
}

export function addCreatingCommands({ app, actions, palette, fileBrowser }: ICommandParts): void {
  const { commands, serviceManager } = app;
  /** Only the default drive is made of folders on the server. */
  const onServer = (path = '') => (serviceManager.contents.driveName(path) ? '' : path);
  const folderOf = ({ cwd }: Arguments) =>
    onServer(typeof cwd === 'string' ? cwd : fileBrowser()?.model.path);

  commands.addCommand(CommandIDs.create, {
    label: ({ isLauncher }) => (isLauncher ? 'Persistent Terminal' : 'New Persistent Terminal'),
    caption: 'Start a terminal that outlives the server and keeps its output',
    icon: ({ isLauncher, isPalette }) => (isPalette ? undefined : isLauncher ? ptyIcon : addIcon),
    execute: (args) => actions.create(folderOf(args)).catch(reportFailure),
  });
  commands.addCommand(CommandIDs.createWithOptions, {
    label: ({ isMenu, isPalette }) =>
      isMenu
        ? 'Persistent Terminal…'
        : `New ${isPalette ? 'Persistent ' : ''}Terminal with Options…`,
    caption: 'Start a terminal with a name, workspace, sandbox, shell, folder or variables',
    icon: ({ isMenu, isPalette }) => (isPalette ? undefined : isMenu ? ptyIcon : optionsIcon),
    execute: (args) => actions.createWithOptions(folderOf(args)),
  });
  commands.addCommand(CommandIDs.createHere, {
    label: 'Open Terminal Here',
    icon: ptyIcon,
    isVisible: () => !serviceManager.contents.driveName(fileBrowser()?.model.path ?? ''),
    execute() {
      // A click on the empty space means the folder on show, whatever is selected.
      const isOnItem = app.contextMenuHitTest((node) => node.matches('.jp-DirListing-item'));
      const [item] = isOnItem ? (fileBrowser()?.selectedItems() ?? []) : [];
      return commands.execute(
        CommandIDs.create,
        item?.type === 'directory' ? { cwd: item.path } : {},
      );
    },
  });
  commands.addCommand(CommandIDs.connectAgent, {
    label: 'Connect an Agent…',
    caption: 'Connect an agent',
    icon: ({ isPalette }) => (isPalette ? undefined : linkIcon),
    execute: () => showConnectDialog(serviceManager.serverSettings.baseUrl),
  });
  for (const command of [
    CommandIDs.create,
    CommandIDs.createWithOptions,
    CommandIDs.connectAgent,
  ]) {
    palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
  }
}

export function addTerminalCommands({ app, model, tabs, actions, palette }: ICommandParts): void {
  const target = ({ terminal = tabs.current?.terminalId }: Arguments) =>
    typeof terminal === 'string' ? model.find(terminal) : undefined;

  function add(
    command: string,
    [label, paletteLabel]: [string, string],
    icon: LabIcon,
    action: (terminal: Terminal) => Promise<unknown>,
    applies: (terminal: Terminal) => boolean = () => true,
  ): void {
    app.commands.addCommand(command, {
      label: ({ isPalette }) => (isPalette ? paletteLabel : label),
      icon: ({ isPalette }) => (isPalette ? undefined : icon),
      isEnabled(args) {
        const terminal = target(args);
        return model.connected && terminal !== undefined && applies(terminal);
      },
      execute(args) {
        const terminal = target(args);
        return terminal && action(terminal).catch(reportFailure);
      },
    });
    palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
  }

  const isLive = ({ state }: Terminal) => state === 'running';
  const { rename, interrupt, kill, restart, addCheckpoint, setAgentAccess } = CommandIDs;
  add(rename, ['Rename…', 'Rename Terminal…'], editIcon, (it) => actions.rename(it));
  add(CommandIDs.editProfile, ['Profile…', 'Edit Terminal Profile…'], settingsIcon, (it) =>
    actions.editProfile(it),
  );
  add(
    interrupt,
    ['Interrupt', 'Interrupt Terminal'],
    stopIcon,
    (it) => actions.interrupt(it),
    isLive,
  );
  add(
    CommandIDs.handOver,
    ['Hand Over Nested Shell', "Hand Over Terminal's Nested Shell"],
    agentIcon,
    (it) => actions.handOver(it),
    ({ busy, nested }) => busy || nested?.handed_over === false,
  );
  add(kill, ['Kill', 'Kill Terminal'], closeIcon, (it) => actions.kill(it), isLive);
  add(restart, ['Restart', 'Restart Terminal'], refreshIcon, async (it) => {
    const review = () => app.commands.execute(CommandIDs.acceptImport, { terminal: it.id });
    if (it.accepted || (await review())) {
      await actions.restart(it);
    }
  });
  add(CommandIDs.delete, ['Delete…', 'Delete Terminal…'], deleteIcon, (it) => actions.delete(it));
  add(addCheckpoint, ['Add Checkpoint…', 'Add Terminal Checkpoint…'], checkpointIcon, (it) =>
    actions.addCheckpoint(it),
  );

  app.commands.addCommand(setAgentAccess, {
    label: ({ access }) =>
      access ? `Agent Access: ${ACCESS_LEVELS[access as AgentAccess].label}` : 'Agent Access',
    isEnabled: (args) => model.connected && target(args) !== undefined,
    isToggled: (args) => target(args)?.agent_access === args.access,
    execute(args) {
      const terminal = target(args);
      return (
        terminal &&
        actions.setAgentAccess(terminal, args.access as AgentAccess).catch(reportFailure)
      );
    },
  });
  for (const access of Object.keys(ACCESS_LEVELS)) {
    palette?.addItem({ command: setAgentAccess, category: PALETTE_CATEGORY, args: { access } });
  }
}
