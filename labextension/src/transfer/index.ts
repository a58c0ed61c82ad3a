/** The plugin of export and import. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, Notification, showErrorMessage } from '@jupyterlab/apputils';
import { checkIcon, downloadIcon, fileUploadIcon } from '@jupyterlab/ui-components';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { reportFailure } from '../failures';
import { chooseTerminal } from '../lists/choose';
import { messageOf } from '../wording';
import { download } from './download';
import { review } from './review';
import { chooseFiles, upload } from './upload';

const transfer: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:transfer',
  description: 'Downloads terminals as files, and imports them.',
  autoStart: true,
  requires: [IPtyModel],
  optional: [ICommandPalette],
  activate(app, model: IPtyModel, palette: ICommandPalette | null) {
    if (!model.enabled) {
      return;
    }
    const find = (name: unknown) => (typeof name === 'string' ? model.find(name) : undefined);
    const describedBy = { args: { type: 'object', properties: { terminal: { type: 'string' } } } };
    app.commands.addCommand(CommandIDs.export, {
      label: ({ terminal }) => (terminal ? 'Export…' : 'Export a Terminal…'),
      icon: ({ isPalette }) => (isPalette ? undefined : downloadIcon),
      describedBy,
      async execute(args) {
        const terminal = find(args.terminal ?? (await chooseTerminal(model, 'Export')));
        return terminal && download(app.serviceManager.serverSettings.baseUrl, terminal);
      },
    });
    app.commands.addCommand(CommandIDs.import, {
      label: 'Import a Terminal…',
      caption: 'Import a bundle or an asciicast',
      icon: ({ isPalette }) => (isPalette ? undefined : fileUploadIcon),
      async execute() {
        for (const file of await chooseFiles()) {
          await importFile(app, file);
        }
      },
    });
    app.commands.addCommand(CommandIDs.acceptImport, {
      label: 'Review and Accept…',
      icon: checkIcon,
      describedBy,
      isVisible: ({ terminal }) => find(terminal)?.accepted === false,
      execute(args) {
        const terminal = find(args.terminal);
        return terminal && review(model, terminal).catch(reportFailure);
      },
    });
    for (const command of [CommandIDs.export, CommandIDs.import]) {
      palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
    }
  },
};

async function importFile({ commands, serviceManager }: JupyterFrontEnd, file: File) {
  try {
    const terminal = await upload(serviceManager.serverSettings, file);
    if (terminal) {
      const action = (label: string, command: string) => ({
        label,
        callback: () => void commands.execute(command, { terminal: terminal.id }),
      });
      Notification.success(`Imported ${terminal.name}. It starts nothing until you accept it.`, {
        autoClose: 15_000,
        actions: [
          action('Transcript', CommandIDs.openTranscript),
          action('Replay', CommandIDs.replay),
          action('Review…', CommandIDs.acceptImport),
        ],
      });
    }
  } catch (error) {
    await showErrorMessage(`${file.name} was not imported`, messageOf(error));
  }
}

export default [transfer];
