/** The plugin of the inspector. Its pane is not restored, since nothing of it is stored. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import type { ReadonlyPartialJSONObject as Arguments } from '@lumino/coreutils';

import { CommandIDs, PALETTE_CATEGORY } from '../api/commands';
import { IPtyModel } from '../api/model';
import { confirm } from '../manage/form';
import { ITerminalPanel } from '../panel';
import type { TerminalPanel } from '../panel/panel';
import { showBeside } from '../watches/beside';
import { describePlace, readMatch } from '../watches/events';
import { inspectorIcon } from './icon';
import { InspectorPane } from './pane';
import { SubjectList } from './section';
import { LastSelection, OUTPUT_AS_TEXT } from './selection';

const inspector: JupyterFrontEndPlugin<void> = {
  id: 'jupyter-pty:inspector',
  description: "Asks the user's own language model about a capture, a selection or a command.",
  autoStart: true,
  requires: [IPtyModel],
  optional: [ITerminalPanel, ICommandPalette],
  activate(app, model: IPtyModel, panel: TerminalPanel | null, palette: ICommandPalette | null) {
    if (!model.enabled) {
      return;
    }
    const [{ commands }, command] = [app, CommandIDs.inspect];
    const selection = new LastSelection();
    let pane: InspectorPane | undefined;
    commands.addCommand(command, {
      label: ({ terminal }) =>
        terminal ? 'Ask About the Last Command…' : 'Ask About Selected Terminal Output…',
      icon: ({ isPalette }) => (isPalette ? undefined : inspectorIcon),
      /** Gives the pane, or null if it is in use and stays as it is. */
      async execute(args) {
        const activate = args.activate !== false;
        const [heading, text] = await subjectOf(model, args, selection);
        if (!pane || pane.isDisposed) {
          pane = new InspectorPane(model, app.serviceManager.serverSettings);
        } else if (!activate && (pane.isInUse || !pane.isVisible)) {
          return null;
        } else if (pane.isInUse && !(await mayReplace(pane))) {
          showBeside(app, pane, true);
          return null;
        }
        pane.present(heading, text);
        showBeside(app, pane, activate);
        return pane;
      },
    });
    palette?.addItem({ command, category: PALETTE_CATEGORY, args: { isPalette: true } });
    for (const selector of OUTPUT_AS_TEXT.split(', ')) {
      app.contextMenu.addItem({ command, selector, rank: 0 });
    }
    panel?.addPage({
      name: 'inspector',
      label: 'Inspector',
      icon: inspectorIcon,
      list: new SubjectList(model, commands),
      action: ['Ask About Selected Output…', () => commands.execute(command)],
    });
  },
};

function mayReplace({ hasConversation }: InspectorPane): Promise<boolean> {
  const loss = hasConversation
    ? 'The conversation in the inspector'
    : 'What you wrote in the inspector';
  return confirm('Ask About Other Output?', `${loss} is not stored, and would be lost.`, 'Replace');
}

async function subjectOf(
  model: IPtyModel,
  { event, command, terminal, text }: Arguments,
  selection: LastSelection,
): Promise<[heading: string, text: string]> {
  if (typeof event === 'number') {
    const match = await readMatch(model, event);
    return [`${match.label} in ${describePlace(match)}`, match.capture ?? match.text];
  }
  if (typeof text === 'string') {
    return ['Selected output', text];
  }
  if (typeof command === 'number') {
    return [
      'A command and its output',
      (await model.call('preview_question', { command_id: command })).text,
    ];
  }
  if (typeof terminal === 'string') {
    const heading = `The last command in ${model.find(terminal)?.name ?? terminal}`;
    return [heading, (await model.call('preview_question', { terminal })).text];
  }
  return ['Selected output', await selection.text()];
}

export default [inspector];
