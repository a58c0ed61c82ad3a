/** What a person should know before a terminal's processes are ended. */

import type { IPtyModel } from '../api/model';
import type { Terminal } from '../api/generated';
import { counted } from '../lists/format';
import { shorten } from '../wording';

const UNSEEN = 'It may have jobs in the background, which cannot be seen from here and would end.';

/** Empty if nothing would be lost. It asks the host, since no feed tells of background jobs. */
export async function jobWarning(model: IPtyModel, { id }: Terminal): Promise<string> {
  const { jobs, complete } = await model.call('list_jobs', { terminal: id, ended: 0 });
  const terminal = model.terminals.get(id);
  const inFront = terminal?.state === 'running' ? (terminal.command ?? terminal.program) : null;
  if (inFront !== null) {
    const others = jobs.length > 1 ? ' along with all else that runs there' : '';
    return `It is running ${quoted(inFront)}, which will be ended${others}.`;
  }
  if (jobs[0]) {
    const others = jobs.length > 1 ? ` and ${counted(jobs.length - 1, 'other job')}` : '';
    return `It is running ${quoted(jobs[0].command)}${others} in the background, which will be ended.`;
  }
  return complete ? '' : UNSEEN;
}

function quoted(command: string): string {
  return `“${shorten(command, 60)}”`;
}
