/**
 * A double click acts once, and so does an Enter that is held down.
 *
 * The first click changes what is under the pointer: the next row slides up, or a dialog opens. So
 * no button can tell by itself, and one listener on the window stops the second click for them all.
 */

const CONTROL =
  'button, jp-button, summary, [type=checkbox], [data-command], ' +
  '.jp-pty-items, .jp-pty-item, .jp-pty-moment';
/** Lab gives us no way to mark the buttons of our own notifications. */
const OURS = '[class*="jp-pty-"], [data-command^="pty:"], .jp-toast-buttonBar';

/** The control of ours on which this run of clicks began. */
let first: Element | undefined;
let isRepeat = false;

/** Calling it again changes nothing. */
export function guardClicks(): void {
  addEventListener('mousedown', onPress, true);
  addEventListener('pointerup', onRelease, true);
  addEventListener('mouseup', onClick, true);
  addEventListener('click', onClick, true);
  addEventListener('keydown', onKey, true);
}

/** For a button that is meant to be pressed in quick succession, such as Next. */
export function repeatable(button: HTMLButtonElement): HTMLButtonElement {
  button.dataset.repeatable = 'true';
  return button;
}

function onPress(event: MouseEvent): void {
  const control = controlOf(event);
  if (event.detail < 2) {
    first = control;
  }
  isRepeat = (first ?? control) !== undefined && !(control === first && mayRepeat(control));
  isRepeat &&= event.detail > 1;
  onClick(event);
}

/** Lumino's menus act on this event, which has no count of clicks. */
function onRelease(event: PointerEvent): void {
  const isOnMenu = event.target instanceof Element && event.target.closest('.lm-Menu');
  if (isRepeat && isOnMenu && event.pointerType === 'mouse') {
    stop(event);
  }
}

function onClick(event: MouseEvent): void {
  if (isRepeat && event.detail > 1) {
    stop(event);
  }
}

function onKey(event: KeyboardEvent): void {
  const control = event.repeat && event.key === 'Enter' ? controlOf(event) : undefined;
  if (control && !mayRepeat(control)) {
    stop(event);
  }
}

/** By the event's path, since a widget may be in a shadow tree. */
function controlOf(event: Event): Element | undefined {
  const path = event.composedPath().filter((node) => node instanceof Element);
  const isOurs = path.some((node) => node.matches(OURS));
  return isOurs ? path.find((node) => node.matches(CONTROL)) : undefined;
}

function mayRepeat(control: Element | undefined): boolean {
  return control?.hasAttribute('data-repeatable') === true;
}

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
