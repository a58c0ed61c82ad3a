/** Some output, and a conversation about it that lasts as long as the pane. All of it is text. */

import type { ServerConnection } from '@jupyterlab/services';
import { Widget } from '@lumino/widgets';

import type { Question } from '../api/generated';
import type { IPtyModel } from '../api/model';
import { element } from '../dom';
import { textButton } from '../lists/controls';
import { messageOf } from '../wording';
import { streamAnswer } from './answers';
import type { Asked, Ending } from './answers';
import { inspectorIcon } from './icon';

export const OFF =
  'The inspector is off. To ask your own language model about output, set inspector_url to an ' +
  'OpenAI-compatible endpoint in ~/.jupyter/jupyter_pty_config.json.';
const USUAL_QUESTION = 'What went wrong, and how do I fix it?';
const UNFINISHED: Record<Exclude<Ending, 'whole'> | 'broken', string> = {
  stopped: 'You stopped this answer before its end.',
  'cut off': 'The model cut this answer off before its end. Ask it to go on.',
  broken: 'This answer broke off before its end.',
};

export class InspectorPane extends Widget {
  private readonly heading = element('div', 'jp-pty-inspector-heading');
  private readonly text = field('Output to ask about', 'Paste some output, or select it and ask.');
  private readonly turns = element('div', 'jp-pty-inspector-turns');
  private readonly problem = element('div', 'jp-pty-inspector-problem');
  private readonly question = field('Question', 'Enter sends. Shift-Enter starts a new line.');
  private readonly button = textButton('Send', () => void this.sendOrStop());
  private readonly destination = element('span', 'jp-pty-inspector-destination');
  private readonly request = element('pre');
  private readonly details = element(
    'details',
    '',
    element('summary', '', 'Exactly what will be sent'),
    this.request,
  );
  private earlier: string[] = [];
  private isEdited = false;
  /** Where the page says that a question goes. Null while it goes nowhere. */
  private shownEndpoint: string | null = null;
  private previewing = new AbortController();
  private answering: AbortController | null = null;

  constructor(
    private readonly model: IPtyModel,
    private readonly server: ServerConnection.ISettings,
  ) {
    super();
    this.id = 'pty-inspector';
    this.addClass('jp-pty-inspector');
    Object.assign(this.title, { label: 'Terminal Inspector', icon: inspectorIcon, closable: true });
    this.text.classList.add('jp-pty-inspector-text');
    this.text.wrap = 'off';
    this.turns.setAttribute('role', 'log');
    this.turns.tabIndex = this.request.tabIndex = 0;
    this.problem.setAttribute('role', 'alert');
    this.button.disabled = true;
    const send = element('div', 'jp-pty-inspector-send', this.button, this.destination);
    const { heading, text, turns, problem, question, details } = this;
    this.node.append(heading, text, turns, problem, question, send, details);
    question.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) {
        event.preventDefault();
        if (!this.answering && question.value.trim()) {
          this.button.click();
        }
      }
    });
    // The settings may have changed while the person was elsewhere.
    for (const type of ['focusin', 'pointerenter']) {
      this.node.addEventListener(type, () => this.shownEndpoint ?? void this.showRequest());
    }
    details.addEventListener('toggle', () => void this.showRequest());
    this.node.addEventListener('input', () => {
      this.isEdited = true;
      if (details.open) {
        void this.showRequest();
      }
    });
  }

  /** It holds something of the person's own, which a capture must not replace unasked. */
  get isInUse(): boolean {
    return this.isEdited || this.hasConversation;
  }

  get hasConversation(): boolean {
    return this.turns.hasChildNodes();
  }

  present(heading: string, text: string): void {
    this.answering?.abort();
    [this.answering, this.earlier, this.isEdited] = [null, [], false];
    this.heading.textContent = heading;
    this.text.value = text;
    this.question.value = USUAL_QUESTION;
    this.turns.replaceChildren();
    this.problem.textContent = '';
    void this.showRequest();
  }

  override dispose(): void {
    this.answering?.abort();
    this.previewing.abort();
    super.dispose();
  }

  protected override onActivateRequest(): void {
    (this.question.hidden ? this.text : this.question).focus();
    this.question.select();
    void this.showRequest();
  }

  protected override onCloseRequest(): void {
    this.dispose();
  }

  private get asked(): Asked {
    return { question: this.question.value, text: this.text.value, earlier: this.earlier };
  }

  private async showRequest(): Promise<void> {
    this.previewing.abort();
    const { signal } = (this.previewing = new AbortController());
    try {
      this.describe(await this.model.call('preview_question', this.asked, signal));
    } catch (error) {
      if (!signal.aborted) {
        this.problem.textContent = messageOf(error);
      }
    }
  }

  private describe({ endpoint, model, messages }: Question): void {
    this.shownEndpoint = endpoint;
    this.destination.textContent = endpoint ? `To ${model || 'the model'} at ${endpoint}` : OFF;
    this.request.textContent = messages.map((m) => `[${m.role}]\n${m.content}`).join('\n\n');
    this.question.hidden = this.details.hidden = this.button.hidden = endpoint === null;
    this.button.disabled = endpoint === null;
    this.button.textContent = this.answering ? 'Stop' : 'Send';
  }

  private async sendOrStop(): Promise<void> {
    if (this.answering) {
      this.answering.abort();
      return;
    }
    const { asked, turns } = this;
    const answering = (this.answering = new AbortController());
    const answer = element('div', 'jp-pty-inspector-answer');
    const question = element('div', 'jp-pty-inspector-question', asked.question);
    turns.append(question, answer);
    this.problem.textContent = this.question.value = '';
    this.button.textContent = 'Stop';
    let ending: Ending | 'broken' = 'broken';
    try {
      await this.checkDestination(asked);
      if (!answering.signal.aborted) {
        const add = (text: string) => this.add(answer, text);
        ending = await streamAnswer(this.server, asked, add, answering.signal);
      }
    } catch (error) {
      this.problem.textContent = messageOf(error);
    }
    if (this.answering !== answering) {
      return; // The pane has gone on to other output.
    }
    this.answering = null;
    this.button.textContent = 'Send';
    if (answer.textContent) {
      this.earlier = [...asked.earlier, asked.question, answer.textContent];
      if (ending !== 'whole') {
        this.add(answer, element('p', 'jp-pty-inspector-unfinished', UNFINISHED[ending]));
      }
    } else {
      [question, answer].forEach((node) => node.remove());
      this.question.value ||= asked.question;
    }
    await this.showRequest();
  }

  /** The settings may have changed since the page said where this goes. */
  private async checkDestination(asked: Asked): Promise<void> {
    const shown = this.shownEndpoint;
    if ((await this.model.call('preview_question', asked)).endpoint !== shown) {
      throw new Error('The endpoint has changed, so nothing was sent. Check it, and send again.');
    }
  }

  private add(answer: HTMLElement, text: Node | string): void {
    const { turns } = this;
    const isAtEnd = turns.scrollHeight - turns.scrollTop - turns.clientHeight < 40;
    const isFirst = !answer.firstChild;
    answer.append(text);
    if (isAtEnd || isFirst) {
      turns.scrollTop = turns.scrollHeight;
    }
  }
}

function field(label: string, placeholder: string): HTMLTextAreaElement {
  const node = element('textarea', 'jp-pty-field');
  node.setAttribute('aria-label', label);
  // Some browsers send what they check for spelling to their maker.
  return Object.assign(node, { placeholder, spellcheck: false, autocomplete: 'off' });
}
