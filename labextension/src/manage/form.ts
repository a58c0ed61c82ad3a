/** A dialog of text fields that comes back, with what was typed, until the host accepts it. */

import { Dialog, showDialog } from '@jupyterlab/apputils';
import { UUID } from '@lumino/coreutils';
import { Widget } from '@lumino/widgets';

import { element } from '../dom';
import { messageOf } from '../wording';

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
}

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
  const fields = Object.entries<IField>(form.fields).map(([name, field]) => ({
    name,
    keepsSpaces: field.keepsSpaces,
    ...fieldNodes(field),
  }));
  const problem = element('div', 'jp-pty-problem');
  problem.setAttribute('role', 'alert');
  for (;;) {
    const node = element('div', 'jp-pty-form', problem, ...fields.map(({ label }) => label));
    const first = fields[0]?.input;
    if (first instanceof HTMLInputElement) {
      first.select();
    }
    const { button } = await showDialog({
      title: form.title,
      body: new Widget({ node }),
      focusNodeSelector: 'input, select, textarea',
      buttons: [Dialog.cancelButton(), Dialog.okButton({ label: form.accept })],
    });
    if (!button.accept) {
      return null;
    }
    try {
      const values = fields.map(({ name, keepsSpaces, input: { value } }) => [
        name,
        keepsSpaces ? value : value.trim(),
      ]);
      return await form.submit(Object.fromEntries(values) as Record<Name, string>);
    } catch (error) {
      problem.textContent = messageOf(error);
    }
  }
}

/** Enter alone cancels: what these ask about cannot be undone. */
export async function confirm(title: string, body: string, accept: string): Promise<boolean> {
  const buttons = [Dialog.cancelButton(), Dialog.warnButton({ label: accept })];
  return (await showDialog({ title, body, buttons, defaultButton: 0 })).button.accept;
}

function fieldNodes(field: IField) {
  const { label, value = '', placeholder = '', isMultiline, choices, suggestions = [] } = field;
  if (choices) {
    const options = Object.entries(choices).map(
      ([key, text]) => new Option(text, key, false, key === value),
    );
    const input = element('select', 'jp-mod-styled', ...options);
    input.setAttribute('aria-label', label);
    return { input, label: element('label', '', element('span', '', label), input) };
  }
  const input = element(isMultiline ? 'textarea' : 'input', 'jp-mod-styled');
  input.value = value;
  input.placeholder = placeholder;
  input.spellcheck = false;
  if (field.isSecret) {
    input.setAttribute('type', 'password');
    input.autocomplete = 'new-password';
  }
  const node = element('label', '', element('span', '', label), input);
  if (suggestions.length) {
    const list = element('datalist', '', ...suggestions.map((each) => new Option('', each)));
    input.setAttribute('list', (list.id = `pty-suggestions-${UUID.uuid4()}`));
    node.append(list);
  }
  return { input, label: node };
}
