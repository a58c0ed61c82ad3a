/** The files that Jupyter serves, by the paths that programs print. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import type { IDocumentWidget } from '@jupyterlab/docregistry';
import { FileEditor } from '@jupyterlab/fileeditor';
import type { Contents } from '@jupyterlab/services';

import { CommandIDs } from '../api/commands';
import { showLine } from '../grid/file';
import { resolved, underRoot } from '../grid/paths';

export interface IFilePlace {
  /** Under the server's root. */
  path: string;
  line: number | null;
  column: number | null;
}

/** Null unless the server has such a file. */
export async function findFile(
  contents: Contents.IManager,
  printed: string,
  folder: string,
): Promise<string | null> {
  const expanded = (path: string) =>
    path.replace(/^~(?=\/|$)/, () => PageConfig.getOption('ptyHome'));
  const full = resolved(expanded(folder), expanded(printed));
  // Programs know their folder by its real path, and the root may be a link to that.
  const path =
    underRoot(PageConfig.getOption('ptyRoot'), full) ??
    underRoot(PageConfig.getOption('ptyRealRoot'), full);
  const found = path ? await contents.get(path, { content: false }).catch(() => null) : null;
  return found && found.type !== 'directory' ? path : null;
}

export function addOpenFileCommand({ commands }: JupyterFrontEnd): void {
  commands.addCommand(CommandIDs.openFile, {
    label(args) {
      const { path, line } = args as unknown as IFilePlace;
      return `Open ${path}${line ? `:${line}` : ''}`;
    },
    async execute(args) {
      const { path, line, column } = args as unknown as IFilePlace;
      const how = line && !path.endsWith('.ipynb') ? { path, factory: 'Editor' } : { path };
      const opened = (await commands.execute('docmanager:open', how)) as
        IDocumentWidget | undefined;
      await opened?.context.ready;
      await opened?.revealed;
      if (line && opened?.content instanceof FileEditor) {
        showLine(opened.content.editor, line, column ?? 1);
      }
    },
  });
}
