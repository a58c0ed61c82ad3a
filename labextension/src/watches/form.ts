/** The dialogs that add a watch and change one. */

import type { IPtyModel } from '../api/model';
import type { Route, Watch } from '../api/generated';
import { fillIn } from '../manage/form';
import type { IField } from '../manage/field';

const KINDS = {
  text: 'Text',
  'text, any case': 'Text, in any case',
  regex: 'Regular expression',
  'regex, any case': 'Regular expression, in any case',
};
const CAPTURES = {
  none: 'Nothing',
  quiet: 'Until the output pauses',
  command: 'Until the command ends',
};
const LINE_COUNTS = [5, 20, 100];
const ROUTES: Record<Route, string> = {
  notification: 'A notification',
  viewer: 'The code viewer',
  inspector: 'The inspector',
  none: 'Only the list of matches',
};

type Fields = 'pattern' | 'kind' | 'label' | 'capture' | 'route';

export async function addWatch(model: IPtyModel, terminal?: string): Promise<Watch | null> {
  const { workspaces } = await model.call('list_workspaces', {}).catch(() => ({ workspaces: [] }));
  // Each choice is the arguments that it stands for.
  const scopes: [object, string][] = [
    [{}, 'All terminals'],
    ...workspaces.map(({ name }): [object, string] => [{ workspace: name }, `Workspace ${name}`]),
    ...[...model.terminals.values()].map(({ id, name }): [object, string] => [
      { terminal: id },
      name,
    ]),
  ];
  const choices = Object.fromEntries(scopes.map(([scope, text]) => [JSON.stringify(scope), text]));
  const { pattern, kind, ...others } = fields();
  const scope = { label: 'Watch', value: JSON.stringify({ terminal }), choices };
  return fillIn({
    title: 'Add a Watch',
    accept: 'Add',
    fields: { pattern, kind, scope, ...others },
    submit: (values) =>
      model.call('add_watch', {
        ...toArguments(values),
        ...(JSON.parse(values.scope) as object),
      }),
  });
}

export function editWatch(model: IPtyModel, watch: Watch): Promise<Watch | null> {
  return fillIn({
    title: 'Change the Watch',
    accept: 'Save',
    fields: fields(watch),
    submit: (values) => model.call('configure_watch', { watch: watch.id, ...toArguments(values) }),
  });
}

function fields(watch?: Watch): Record<Fields, IField> {
  const own = typeof watch?.capture === 'number' ? [watch.capture] : [];
  // A key that is a bare number would be put first.
  const counts = [...LINE_COUNTS, ...own].map(
    (n) => [`${n} lines`, `The next ${n} lines`] as const,
  );
  const kind = (watch?.regex ? 'regex' : 'text') + (watch?.ignore_case ? ', any case' : '');
  return {
    pattern: {
      label: 'Pattern',
      value: watch?.pattern,
      placeholder: 'loss=nan',
      keepsSpaces: true,
    },
    kind: { label: 'Kind', value: kind, choices: KINDS },
    label: {
      label: 'Label',
      value: watch?.label === watch?.pattern ? '' : watch?.label,
      placeholder: 'The pattern',
    },
    capture: {
      label: 'Capture',
      value: own.length ? `${own.join()} lines` : String(watch?.capture ?? 'none'),
      choices: { ...CAPTURES, ...Object.fromEntries(counts) },
    },
    route: { label: 'Show in', value: watch?.route ?? 'notification', choices: ROUTES },
  };
}

function toArguments({ pattern, kind, label, capture, route }: Record<Fields, string>) {
  const [regex, ignore_case] = [kind.startsWith('regex'), kind.endsWith('any case')];
  return {
    pattern,
    regex,
    ignore_case,
    label,
    capture: capture.replace(' lines', ''),
    route: route as Route,
  };
}
