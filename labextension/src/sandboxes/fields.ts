/** A sandbox's settings as the fields of a form, and back. */

import type { Sandbox, SandboxKind } from '../api/generated';
import type { IField } from '../manage/field';
import { linesOf } from '../manage/profile';

const paths = (label: string, placeholder: string): IField => ({
  label: `${label}, one to a line`,
  placeholder,
  isMultiline: true,
});
const words = (label: string, placeholder: string): IField => ({
  label: `${label}, as on a command line`,
  placeholder,
  isMultiline: true,
});

const FIELDS: Record<SandboxKind, Partial<Record<keyof Sandbox, IField>>> = {
  bubblewrap: {
    writable: paths('Writable folders', "Absolute, or from the server's root"),
    readable: paths('Read-only paths', "Besides the system's, such as ~/miniconda3"),
    network: { label: 'Network', choices: { false: 'Off', true: "This machine's" } },
    gpus: { label: 'GPUs', choices: { false: 'None', true: "This machine's" } },
  },
  ssh: {
    host: { label: 'Host', placeholder: 'me@gpu1, or a name from ~/.ssh/config' },
    options: words("ssh's arguments", '-p 2222 -F ~/.ssh/work'),
  },
  command: { argv: words('The words before the shell', 'docker exec -it box') },
  slurm: {
    host: { label: 'Login node', placeholder: 'As ssh takes it. Empty: this machine' },
    options: words("sbatch's arguments", '--partition=gpu --time=4:00:00'),
    ssh_options: words("ssh's arguments", '-p 2222'),
    idle_minutes: { label: 'Minutes after which an idle shell ends its job', value: '15' },
  },
};

/** Filled in from `sandbox`, if there is one. */
export function sandboxFields(
  kind: SandboxKind,
  hosts: string[],
  sandbox?: Sandbox,
): Record<string, IField> {
  const entries = Object.entries(FIELDS[kind]).map(([name, field]) => {
    const value = sandbox ? textOf(name as keyof Sandbox, sandbox) : field.value;
    return [name, { ...field, value, suggestions: name === 'host' ? hosts : [] }] as const;
  });
  return Object.fromEntries(entries);
}

export function toArguments(values: Partial<Record<string, string>>) {
  const read = <Value>(name: keyof Sandbox, parse: (text: string) => Value) =>
    values[name] === undefined ? undefined : parse(values[name]);
  const trimmedLines = (text: string) => linesOf(text).map((line) => line.trim());
  return {
    writable: read('writable', trimmedLines),
    readable: read('readable', trimmedLines),
    network: read('network', (text) => text === 'true'),
    gpus: read('gpus', (text) => text === 'true'),
    host: values.host,
    options: read('options', splitWords),
    argv: read('argv', splitWords),
    ssh_options: read('ssh_options', splitWords),
    idle_minutes: read('idle_minutes', minutes),
  };
}

function textOf(name: keyof Sandbox, sandbox: Sandbox): string {
  const value = sandbox[name];
  if (!Array.isArray(value)) {
    return String(value ?? '');
  }
  return name === 'writable' || name === 'readable' ? value.join('\n') : joinWords(value);
}

function minutes(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) {
    throw new Error(`“${text}” is not a number of minutes above 0.`);
  }
  return Number(text);
}

const PART = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^\s'"\\]+)/g;
const WORD = new RegExp(`(?:${PART.source})+`, 'g');

/** As a shell splits them: at any space or line's end, but for quotes and backslashes. */
export function splitWords(text: string): string[] {
  if (text.replace(WORD, '').trim()) {
    throw new Error(`A quote is not closed in “${text}”.`);
  }
  const unquoted = (_: string, single?: string, double?: string, escaped?: string, bare = '') =>
    single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped?.replace('\n', '') ?? bare;
  const found = (text.match(WORD) ?? []).filter((word) => word !== '\\\n');
  return found.map((word) => word.replace(PART, unquoted));
}

export function joinWords(list: string[]): string {
  const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;
  return list.map((word) => (/^[^\s'"\\]+$/.test(word) ? word : quoted(word))).join(' ');
}
