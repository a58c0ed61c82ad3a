/** A profile's variables and startup commands as the text of a form, and the places to pick from. */

import type { IPtyModel } from '../api/model';
import type { Variables, Workspace } from '../api/generated';
import type { Arguments } from '../api/rest';
import { element } from '../dom';
import type { IField } from './field';

type Profile = Pick<Workspace, 'env' | 'startup_commands'>;
type Place = Omit<Arguments<'preview_variables'>, 'text'>;
/** A form's, which may also have the `workspace` and `sandbox` that the variables are for. */
type Values = Partial<Record<'variables' | 'startup' | 'workspace' | 'sandbox', string>>;

const NO_PROFILE: Profile = { env: {}, startup_commands: [] };
const ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r' };

/** The two fields of a profile, and what their text means. */
export class ProfileForm {
  constructor(
    private readonly model: IPtyModel,
    private readonly profile = NO_PROFILE,
    private readonly place: Place = {},
  ) {}

  get fields(): Record<'variables' | 'startup', IField> {
    const lines = Object.entries(this.profile.env).map(([name, it]) => `${name}=${quoted(it)}`);
    const value = lines.join('\n');
    return {
      variables: {
        label: 'Variables, as in a .env file',
        value,
        placeholder: 'PATH=$PATH:/opt/tool/bin\nDATA=~/data',
        isMultiline: true,
        preview: async (values, signal) =>
          values.variables === value ? [] : this.describe(await this.read(values, signal)),
      },
      startup: {
        label: 'Startup commands',
        value: this.profile.startup_commands.join('\n'),
        placeholder: 'Run in each new shell, one to a line',
        isMultiline: true,
      },
    };
  }

  /** Only what was edited, so that a secret is not replaced by its mask. */
  async changes(values: Values) {
    const { env: before, startup_commands } = this.profile;
    const [{ env: after }, { startup = '' }] = [await this.read(values), values];
    const edited = Object.entries(after).filter(([name, value]) => before[name] !== value);
    return {
      set_env: Object.fromEntries(edited),
      unset_env: Object.keys(before).filter((name) => !Object.hasOwn(after, name)),
      startup_commands: startup === startup_commands.join('\n').trim() ? null : linesOf(startup),
    };
  }

  private read({ variables = '', workspace = '', sandbox = '' }: Values, signal?: AbortSignal) {
    const place = { workspace: workspace || null, sandbox: sandbox || null, ...this.place };
    return this.model.call('preview_variables', { text: variables, ...place }, signal);
  }

  private describe({ shown, notice }: Variables): Node[] {
    const edited = Object.entries(shown).filter(([name, it]) => this.profile.env[name] !== it);
    const rows = edited.flatMap(([name, it]) => [element('dt', '', name), element('dd', '', it)]);
    return [element('dl', '', ...rows), element('p', '', notice)].filter((it) => it.textContent);
  }
}

export function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim());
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

/** So that a stored value reads back as itself. */
function quoted(value: string): string {
  const escaped = value.replace(/["$\\\n\r]/g, (it) => ESCAPES[it] ?? `\\${it}`);
  return /[\s"'$\\~#]/.test(value) ? `"${escaped}"` : value;
}
