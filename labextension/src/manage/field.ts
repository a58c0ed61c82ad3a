/** One field of a form, with its label and its preview. */

import { UUID } from '@lumino/coreutils';

import { element } from '../dom';
import { messageOf } from '../wording';

/** Milliseconds without a key before a preview is made. */
const TYPING_PAUSE = 250;

export interface IField {
  label: string;
  value?: string;
  placeholder?: string;
  isMultiline?: boolean;
  /** Is shown as dots. */
  isSecret?: boolean;
  /** Spaces at its ends are part of the value. */
  keepsSpaces?: boolean;
  /** Makes it a choice among these values, each with its label. */
  choices?: Record<string, string>;
  /** Offered while one types. */
  suggestions?: string[];
  /** What the field will come to, given all of the form's values. */
  preview?: (values: Record<string, string>, signal: AbortSignal) => Promise<Node[]>;
}

export class Field {
  readonly node: HTMLElement;
  readonly input: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
  private readonly result = element('div', 'jp-pty-preview');
  private previewing = new AbortController();

  constructor(private readonly field: IField) {
    const { label, suggestions = [] } = field;
    this.input = inputFor(field);
    this.input.setAttribute('aria-label', label);
    const labelled = element('label', '', element('span', '', label), this.input);
    this.node = element('div', 'jp-pty-form-field', labelled);
    if (suggestions.length) {
      const list = element('datalist', '', ...suggestions.map((each) => new Option('', each)));
      this.input.setAttribute('list', (list.id = `pty-suggestions-${UUID.uuid4()}`));
      this.node.append(list);
    }
    if (field.preview) {
      this.result.setAttribute('role', 'status');
      this.node.append(this.result);
    }
  }

  get value(): string {
    return this.field.keepsSpaces ? this.input.value : this.input.value.trim();
  }

  preview(values: Record<string, string>): void {
    this.previewing.abort();
    const { signal } = (this.previewing = new AbortController());
    setTimeout(() => {
      if (!signal.aborted && this.node.isConnected) {
        void this.field
          .preview?.(values, signal)
          .catch((error: unknown) => [element('p', 'jp-pty-failed', messageOf(error))])
          .then((nodes) => signal.aborted || this.result.replaceChildren(...nodes));
      }
    }, TYPING_PAUSE);
  }
}

function inputFor({ value = '', placeholder = '', isMultiline, isSecret, choices }: IField) {
  if (choices) {
    const option = ([key, text]: [string, string]) => new Option(text, key, false, key === value);
    return element('select', 'jp-mod-styled', ...Object.entries(choices).map(option));
  }
  const input = element(isMultiline ? 'textarea' : 'input', 'jp-mod-styled');
  Object.assign(input, { value, placeholder, spellcheck: false });
  if (isSecret) {
    Object.assign(input, { type: 'password', autocomplete: 'new-password' });
  }
  return input;
}
