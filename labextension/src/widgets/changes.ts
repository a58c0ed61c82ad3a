/** What happened in a terminal between one checkpoint and the one before it. */

import type { Change, Command } from '../api/generated';
import { element } from '../dom';

export interface IDetail {
  /** The id of the checkpoint that it describes. Saved widget state may lack it. */
  checkpoint?: string;
  screen_html: string;
  cwd: string;
  since: string | null;
  commands: Pick<Command, 'command' | 'exit_code'>[];
  cwd_change: Change | null;
  env: Record<string, Change>;
  secrets: string[];
}

export function describeChanges(detail: IDetail): HTMLElement {
  const { since, commands, cwd, cwd_change, env, secrets } = detail;
  const list = element('dl', 'jp-pty-changes');
  const add = (term: string, rows: HTMLElement[]) => {
    if (rows.length) {
      list.append(element('dt', '', term), element('dd', '', ...rows));
    }
  };
  add('Commands', commands.map(commandRow));
  add('Folder', [cwd_change ? row(...change(cwd_change)) : row(cwd)]);
  add(
    'Variables',
    Object.entries(env).map(([name, values]) => row(`${name} `, ...change(values))),
  );
  add('Secrets left out', secrets.length ? [row(secrets.join(', '))] : []);
  const hasChanged = commands.length > 0 || cwd_change !== null || Object.keys(env).length > 0;
  const heading =
    since === null ? 'First checkpoint' : `${hasChanged ? 'Since' : 'No change since'} ${since}`;
  return element('section', '', element('div', 'jp-pty-caption', heading), list);
}

function commandRow({ command, exit_code }: IDetail['commands'][number]): HTMLElement {
  const failure = exit_code ? [' ', element('span', 'jp-pty-failure', `exit ${exit_code}`)] : [];
  return row(command, ...failure);
}

function change({ before, after }: Change): (Node | string)[] {
  const removed = before === null ? [] : [element('del', '', before), ' → '];
  return [...removed, after === null ? element('em', '', 'unset') : element('ins', '', after)];
}

function row(...content: (Node | string)[]): HTMLElement {
  return element('div', '', ...content);
}
