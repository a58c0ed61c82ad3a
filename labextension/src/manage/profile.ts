/** A profile's variables and startup commands as the text of a form, and the places to pick from. */

import type { IPtyModel } from '../api/model';
import type { Workspace } from '../api/generated';
import { shorten } from '../wording';
import type { IField } from './form';

type Profile = Pick<Workspace, 'env' | 'startup_commands'>;

export const NO_PROFILE: Profile = { env: {}, startup_commands: [] };

export function profileFields(profile: Profile): Record<'variables' | 'startup', IField> {
  const variables = Object.entries(editable(profile)).map(([name, value]) => `${name}=${value}`);
  return {
    variables: {
      label: 'Variables',
      value: variables.join('\n'),
      placeholder: 'NAME=value, one to a line',
      isMultiline: true,
    },
    startup: {
      label: 'Startup commands',
      value: profile.startup_commands.join('\n'),
      placeholder: 'Run in each new shell, one to a line',
      isMultiline: true,
    },
  };
}

/** Only what was edited, so that a secret is not replaced by its mask. */
export function profileChanges(profile: Profile, { variables = '', startup = '' }) {
  const [before, after] = [editable(profile), parseVariables(variables)];
  const edited = Object.entries(after).filter(([name, value]) => before[name] !== value);
  return {
    set_env: Object.fromEntries(edited),
    unset_env: Object.keys(before).filter((name) => !(name in after)),
    startup_commands:
      startup === profile.startup_commands.join('\n').trim() ? null : linesOf(startup),
  };
}

export function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim());
}

export function parseVariables(text: string): Record<string, string> {
  return Object.fromEntries(
    linesOf(text).map((line) => {
      const [, name, value = ''] = /^\s*([^=\s]+)=(.*)$/.exec(line) ?? [];
      if (name === undefined) {
        throw new Error(`Write each variable as NAME=value. “${shorten(line, 40)}” is not.`);
      }
      return [name, value];
    }),
  );
}

export async function workspaceField(model: IPtyModel, value: string | null): Promise<IField> {
  const { workspaces } = await model.call('list_workspaces', {});
  const names = workspaces.map(({ name }) => [name, name] as const);
  const choices = { '': 'None', ...Object.fromEntries(names) };
  return { label: 'Workspace', value: value ?? '', choices };
}

export async function sandboxField(
  model: IPtyModel,
  value: string | null,
  none: string,
): Promise<IField> {
  const { sandboxes } = await model.call('list_sandboxes', {});
  const names = sandboxes.map(({ name, kind }) => [name, `${name} (${kind})`] as const);
  const choices = { '': none, ...Object.fromEntries(names) };
  return { label: 'Sandbox', value: value ?? '', choices };
}

/** A value of several lines has no place in the form, and is left as it is. */
function editable({ env }: Profile): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([, value]) => !/[\r\n]/.test(value)));
}
