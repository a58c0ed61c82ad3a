/** The page's half of CheckpointsWidget: a timeline beside the selected checkpoint. */

import DOMPurify from 'dompurify';

import { element, icon, toolButton } from '../dom';
import { Listbox } from '../lists/rows';
import { describeChanges } from './changes';
import type { IDetail } from './changes';
import type { Cleanup, IModel } from './model';
import { moment } from './timeline';
import type { ICheckpoint } from './timeline';

export interface ICheckpointsTraits {
  terminal: string;
  checkpoints: ICheckpoint[];
  selected: string | null;
  detail: IDetail | null;
  notice: string;
}

/** None of these can load anything, or move text out of its place. */
const KEPT_STYLE =
  /^((background-)?color|font-(weight|style)|opacity|text-decoration-(line|style))$/;

type Model = IModel<ICheckpointsTraits>;

export function renderCheckpoints(model: Model, parent: HTMLElement): Cleanup {
  const timeline = new Listbox(element('div', 'jp-pty-timeline'), 'Checkpoints', (id) => {
    model.set('selected', id);
    model.save_changes();
  });
  const name = element('span', 'jp-pty-name');
  const refresh = toolButton('Refresh', icon('refresh'), () => model.send({ type: 'refresh' }));
  const detail = element('div', 'jp-pty-checkpoint');
  const notice = element('div', 'jp-pty-notice');
  notice.setAttribute('role', 'status');
  const node = element(
    'div',
    'jp-pty-checkpoints',
    element('div', 'jp-pty-checkpoints-bar', element('b', '', 'Checkpoints'), name, refresh),
    element('div', 'jp-pty-checkpoints-body', timeline.node, detail),
    notice,
  );
  node.dataset.lmSuppressShortcuts = 'true';

  const showName = () => (name.textContent = model.get('terminal'));
  const showNotice = () => notice.replaceChildren(...withCode(model.get('notice')));
  const showDetail = () => {
    detail.replaceChildren(...detailOf(model));
    // The latest lines of a screen are at its foot.
    const screen = detail.querySelector('pre');
    requestAnimationFrame(() => screen?.scrollTo(0, screen.scrollHeight));
  };
  const showSelected = () => {
    timeline.setCurrent(model.get('selected'));
    showDetail();
  };
  const showCheckpoints = () => {
    timeline.show(model.get('checkpoints').map(moment));
    showSelected();
  };
  model.on('change:terminal', showName);
  model.on('change:notice', showNotice);
  model.on('change:detail', showDetail);
  model.on('change:selected', showSelected);
  model.on('change:checkpoints', showCheckpoints);
  showName();
  showNotice();
  showCheckpoints();
  parent.append(node);
  return () => node.remove();
}

function detailOf(model: Model): HTMLElement[] {
  const checkpoints = model.get('checkpoints');
  const checkpoint = checkpoints.find(({ id }) => id === model.get('selected'));
  if (!checkpoint) {
    const advice = checkpoints.length
      ? 'Pick a checkpoint to see its screen and what changed.'
      : 'No checkpoints yet. Add one with `%pty checkpoint LABEL`.';
    return [element('div', 'jp-pty-empty', ...withCode(advice))];
  }
  const restore = element('button', 'jp-pty-restore', 'Restore');
  restore.title = 'Open a new terminal with this folder and these variables';
  restore.addEventListener('click', () =>
    model.send({ type: 'restore', checkpoint: checkpoint.id }),
  );
  const title = element('div', '', element('b', '', checkpoint.label), checkpoint.note);
  const heading = element('div', 'jp-pty-checkpoint-heading', title, restore);
  const detail = model.get('detail');
  // Until a busy kernel answers, it is that of the one selected before.
  return detail && (detail.checkpoint ?? checkpoint.id) === checkpoint.id
    ? [heading, screenOf(detail.screen_html), describeChanges(detail)]
    : [heading];
}

/** The kernel has drawn it. Saved widget state may hold any HTML, so only text and colour pass. */
function screenOf(html: string): HTMLElement {
  const only = {
    ALLOWED_TAGS: ['span'],
    ALLOWED_ATTR: ['style'],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
  };
  const screen = DOMPurify.sanitize(html, { ...only, RETURN_DOM_FRAGMENT: true });
  for (const { style } of screen?.querySelectorAll('span') ?? []) {
    [...style]
      .filter((name) => !KEPT_STYLE.test(name))
      .forEach((name) => style.removeProperty(name));
  }
  return element('pre', 'jp-pty-checkpoint-screen', screen ?? '');
}

/** Text in which what stands between backticks is set as code. */
function withCode(text: string): (Node | string)[] {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? element('code', '', part) : part));
}
