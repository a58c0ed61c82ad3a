/** A dialog of fields that stays open, with what was typed, until the host accepts it. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { Widget } from '@lumino/widgets';

import { PtyError } from '../api/model';
import { element } from '../dom';
import { waysOf } from '../failures';
import { textButton } from '../lists/controls';
import { messageOf } from '../wording';
import { Field } from './field';
import type { IField } from './field';

export interface IForm<Name extends string, Result> {
  title: string;
  accept: string;
  fields: Record<Name, IField>;
  submit: (values: Record<Name, string>) => Promise<Result>;
}

/** Null if the person cancels. */
export async function fillIn<Name extends string, Result>(
  form: IForm<Name, Result>,
): Promise<Result | null> {
  const dialog = new FormDialog(form);
  await dialog.launch();
  return dialog.attempt;
}

/** Enter alone cancels: what these ask about cannot be undone. */
export async function confirm(title: string, body: string, accept: string): Promise<boolean> {
  const buttons = [Dialog.cancelButton(), Dialog.warnButton({ label: accept })];
  return (await showDialog({ title, body, buttons, defaultButton: 0 })).button.accept;
}

const CANCEL = 0;

class FormDialog<Name extends string, Result> extends Dialog<unknown> {
  /** The latest. One that is on its way when the dialog is closed cannot be called back. */
  attempt: Promise<Result | null> = Promise.resolve(null);
  private readonly fields: Map<string, Field>;
  private readonly problem = element('div', 'jp-pty-problem');

  constructor(private readonly form: IForm<Name, Result>) {
    const entries = Object.entries<IField>(form.fields);
    const fields = new Map(entries.map(([name, field]) => [name, new Field(field)]));
    const node = element('div', 'jp-pty-form', ...[...fields.values()].map((each) => each.node));
    super({
      title: form.title,
      body: new Widget({ node }),
      focusNodeSelector: 'input, select, textarea',
      buttons: [Dialog.cancelButton(), Dialog.okButton({ label: form.accept })],
    });
    this.fields = fields;
    this.node.setAttribute('aria-label', form.title);
    this.problem.setAttribute('role', 'alert');
    node.append(this.problem);
    node.querySelector('input')?.select();
    const preview = () => fields.forEach((field) => field.preview(this.values));
    node.addEventListener('input', preview);
    preview();
  }

  override resolve(index?: number): void {
    if (index === CANCEL) {
      this.reject();
    } else if (this.node.ariaBusy !== 'true') {
      this.attempt = this.submit();
    }
  }

  /** Enter is a new line in a box of several, and presses the button of a next step. */
  override handleEvent(event: Event): void {
    const { key, ctrlKey, metaKey, target } = event as KeyboardEvent;
    if (key !== 'Enter' || !(target as Element).matches('textarea, .jp-pty-problem button')) {
      super.handleEvent(event);
    } else if (ctrlKey || metaKey) {
      this.resolve();
    }
  }

  private get values(): Record<Name, string> {
    const pairs = [...this.fields].map(([name, field]) => [name, field.value]);
    return Object.fromEntries(pairs) as Record<Name, string>;
  }

  private async submit(): Promise<Result | null> {
    this.node.ariaBusy = 'true';
    this.problem.replaceChildren();
    try {
      const result = await this.form.submit(this.values);
      super.resolve();
      return result;
    } catch (error) {
      this.refuse(error);
      return null;
    } finally {
      this.node.ariaBusy = 'false';
    }
  }

  private refuse(error: unknown): void {
    const { steps = [], argument = '' } = error instanceof PtyError ? error : {};
    const buttons = [...waysOf(steps)].map(([label, take]) =>
      textButton(label, () => {
        this.reject();
        take();
      }),
    );
    this.problem.replaceChildren(element('p', '', messageOf(error)), ...buttons);
    this.fields.get(argument)?.input.focus();
  }
}
