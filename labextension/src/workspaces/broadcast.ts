/** A tab that runs one command in all of a workspace, and shows each terminal's output as it comes. */

import { runIcon } from '@jupyterlab/ui-components';

import type { BroadcastResult, Outcome } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { PASSIVE } from '../api/rest';
import { element } from '../dom';
import { reporting, waysOf } from '../failures';
import { rowButton, textButton, textField } from '../lists/controls';
import { counted, outcome as badge } from '../lists/format';
import { List } from '../lists/list';
import { Rows } from '../lists/rows';
import type { Row } from '../lists/rows';
import { describeDuration } from '../wording';

const MOST_CHARS = 4000;
const SCROLLING = /^(Arrow|Page)(Up|Down)$|^(Home|End)$/;

export class BroadcastView extends List {
  protected override readonly rest = 400;
  private readonly command = textField('Command');
  private readonly runButton = textButton('Run in All', () => void reporting(() => this.start()));
  private readonly stopButton = textButton('Interrupt', () => void reporting(() => this.stop()));
  /** By each terminal's id. Null until a command has been sent. */
  private results: Map<string, BroadcastResult> | null = null;
  private isStarting = false;

  constructor(
    model: IPtyModel,
    private readonly workspace: string,
    private readonly openTerminal: (id: string) => void,
  ) {
    const status = element('span');
    super(model, new Rows(element('div', 'jp-pty-results')), status);
    this.addClass('jp-pty-list');
    this.addClass('jp-pty-broadcast');
    Object.assign(this.title, { label: `Run in ${workspace}`, icon: runIcon, closable: true });
    status.setAttribute('role', 'status');
    this.node.append(
      element('div', 'jp-pty-filters', this.command, this.runButton, this.stopButton),
      element('div', 'jp-pty-list-body', this.rows.node),
      element('div', 'jp-pty-list-footer', status),
    );
    model.terminalsChanged.connect(() => this.refresh(), this);
    this.rows.leaveUpwards = () => this.command.focus();
    this.command.addEventListener('keydown', ({ key, repeat }) => {
      if (key === 'Enter' && !repeat) {
        this.runButton.click();
      } else if (key === 'ArrowDown') {
        this.rows.moveTo(0);
      }
    });
  }

  /** No feed carries output, so it asks again for as long as a command runs. */
  protected async load(signal: AbortSignal): Promise<void> {
    const { running } = this;
    const command_ids = running.flatMap(([, { outcome }]) => outcome?.command_id ?? []);
    if (command_ids.length) {
      const look = { command_ids, timeout: 0, max_chars: MOST_CHARS, ...PASSIVE };
      const { results } = await this.model.call('wait_for_jobs', look, signal);
      running.forEach(([id, old], index) => this.results?.set(id, results[index] ?? old));
      this.refresh();
    }
    this.draw();
  }

  protected override onActivateRequest(): void {
    this.command.focus();
    this.command.select();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }

  private get listed(): [string, BroadcastResult][] {
    return [...(this.results ?? [])].filter(([id]) => this.model.terminals.has(id));
  }

  private get running(): [string, BroadcastResult][] {
    return this.listed.filter(([, { outcome }]) => outcome && isUnderWay(outcome));
  }

  private async start(): Promise<void> {
    const { model, workspace } = this;
    const command = this.command.value.trim();
    if (!command || this.isStarting || this.running.length) {
      return;
    }
    this.isStarting = true;
    this.restart();
    try {
      const args = { command, workspace, timeout: 0, max_chars: MOST_CHARS };
      const { results } = await model.call('broadcast', args);
      this.results = new Map(results.map((it) => [model.find(it.terminal)?.id ?? '', it]));
    } finally {
      this.isStarting = false;
      this.restart();
    }
  }

  private async stop(): Promise<void> {
    this.command.focus();
    const interrupt = (terminal: string) => this.model.call('send_signal', { terminal });
    await Promise.all(this.running.map(([id]) => interrupt(id)));
  }

  private draw(): void {
    const { listed, running } = this;
    this.runButton.hidden = running.length > 0;
    this.stopButton.hidden = running.length === 0;
    const ended = listed.filter(([, { outcome }]) => !(outcome && isUnderWay(outcome)));
    const failed = ended.filter(([, { outcome }]) => outcome?.exit_code !== 0).length;
    const counts = { running: running.length, succeeded: ended.length - failed, failed };
    const summary = Object.entries(counts).flatMap(([word, n]) => (n ? [`${n} ${word}`] : []));
    const members = [...this.model.terminals.values()].filter(
      (it) => it.workspace === this.workspace,
    );
    const hint = `Type a command, to run it in the ${counted(members.length, 'terminal')} of “${this.workspace}”.`;
    const rows = listed.map(([id, result]) => this.row(id, result));
    this.present(rows, this.isStarting ? 'Starting…' : summary.join(', ') || hint);
    for (const output of this.rows.node.querySelectorAll('[data-follows]')) {
      output.scrollTop = output.scrollHeight;
    }
  }

  /** Its elements last, so that neither the focus nor a click is lost while output comes. */
  private row(id: string, { terminal, outcome, error }: BroadcastResult): Row {
    const render = (node = this.emptyRow(id)) => {
      const [head, output] = [...node.children] as [HTMLElement, HTMLElement];
      const took = outcome?.duration == null ? '' : describeDuration(outcome.duration);
      head.replaceChildren(
        element('strong', '', terminal),
        element('span', '', took),
        standing(outcome),
      );
      const text = error?.message ?? outcome?.screen ?? outcome?.output ?? '';
      const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 8;
      const isNew = output.textContent !== text;
      output.toggleAttribute('data-follows', isNew && isAtEnd);
      if (isNew) {
        output.textContent = text;
        const ways = [...waysOf(error?.steps ?? [])];
        node.lastElementChild?.replaceChildren(...ways.map((way) => textButton(...way)));
      }
      return node;
    };
    return { key: id, render };
  }

  private emptyRow(id: string): HTMLElement {
    const head = rowButton('jp-pty-result-head', [], () => this.openTerminal(id));
    head.title = 'Open the terminal';
    const output = Object.assign(element('pre'), { tabIndex: 0 });
    // Here these keys scroll, where the list would go to another row.
    output.addEventListener('keydown', (event) => {
      if (SCROLLING.test(event.key)) {
        event.stopPropagation();
      }
    });
    return element('section', '', head, output, element('div', 'jp-pty-steps'));
  }
}

function isUnderWay({ state, command_id }: Outcome): boolean {
  return command_id !== null && ['starting', 'running', 'waiting_input'].includes(state);
}

function standing(outcome: Outcome | null): HTMLElement {
  const node = badge(outcome?.exit_code ?? null, outcome !== null && isUnderWay(outcome));
  if (outcome === null || outcome.state === 'waiting_input') {
    node.textContent = outcome ? 'waits for input' : 'refused';
  }
  return node;
}
