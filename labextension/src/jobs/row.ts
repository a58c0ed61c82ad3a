/** One job in the panel: how it stands, which run it is, and what it says. */

import type { Job } from '../api/generated';
import { element } from '../dom';
import { rowButton } from '../lists/controls';
import type { Row } from '../lists/rows';
import { shorten } from '../wording';
import { describeProgress, size, span } from './wording';

const MOST_METRICS = 3;

export function jobRow(job: Job, open: () => void): Row {
  const render = (node: HTMLElement = emptyRow(open)) => {
    const variables = Object.entries(job.variables).map((pair) => pair.join('='));
    const command = shorten(job.command, 200) + (job.background ? ' &' : '');
    const [figures, used] = [metrics(job), usage(job)];
    const says = figures.length && job.state !== 'waiting_input' ? figures : [job.last_line];
    const fired = job.watches.map((label) => element('span', 'jp-pty-failed', `${label} `));
    const runs = job.silent_for !== null;
    node.dataset.state = job.state;
    node.toggleAttribute('data-matched', fired.length > 0);
    node.toggleAttribute('data-progress', runs && job.progress !== null);
    node.style.setProperty('--pty-done', String(job.progress ?? 0));
    const button = node.firstElementChild as HTMLElement;
    button.replaceChildren(
      element('span', 'jp-pty-job-name', variables.join(' ') || command),
      element('span', 'jp-pty-job-state', standing(job)),
      element('span', 'jp-pty-job-says', ...fired, ...says),
      element('span', 'jp-pty-job-usage', [job.terminal, ...(runs ? used : [])].join(' · ')),
      element('span', 'jp-pty-job-time', span(job.duration)),
    );
    const lines = [
      command,
      ...variables,
      `in ${job.terminal}`,
      standing(job),
      ...job.watches,
      ...used,
      ...(job.peak_memory ? [`peak ${size(job.peak_memory)}`] : []),
    ];
    button.title = [...lines, job.last_line].join('\n').trim();
    return node;
  };
  return { key: keyOf(job), render };
}

function keyOf({ terminal, command_id, background, pid, duration }: Job): string {
  return JSON.stringify([terminal, command_id, background && (pid ?? duration)]);
}

/** It is kept from one drawing to the next, so that a click is not lost between them. */
function emptyRow(open: () => void): HTMLElement {
  return element('div', 'jp-pty-job', rowButton('jp-pty-job-text', [], open));
}

function standing(job: Job): string {
  switch (job.state) {
    case 'running':
      return describeProgress(job) || 'running';
    case 'waiting_input':
      return 'waits for input';
    case 'stalled':
      return `stalled for ${span(job.silent_for ?? 0)}`;
    case 'failed':
      return job.ended_by ?? `exit ${job.exit_code}`;
    default:
      return job.ended_by ?? job.state;
  }
}

/** First what is NaN or infinite, which comes as text, and then the losses. */
function metrics({ metrics, variables }: Job): HTMLElement[] {
  const rank = ([name, value]: [string, unknown]) =>
    typeof value === 'string' ? 0 : name.includes('loss') ? 1 : 2;
  return Object.entries(metrics)
    .filter(([name]) => !Object.hasOwn(variables, name))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, MOST_METRICS)
    .map(([name, value]) =>
      typeof value === 'string'
        ? element('span', 'jp-pty-failed', `${name}=${value} `)
        : element('span', '', `${name}=${Number(value.toPrecision(4))} `),
    );
}

function usage({ cpu_percent, memory, gpu_memory, gpu_percent }: Job): string[] {
  return [
    cpu_percent === null ? '' : `CPU ${Math.round(cpu_percent)}%`,
    memory ? size(memory) : '',
    gpu_memory ? `GPU ${Math.round(gpu_percent ?? 0)}% ${size(gpu_memory)}` : '',
  ].filter(Boolean);
}
