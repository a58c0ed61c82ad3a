/**
 * A double click acts once, and so does an Enter that is held down.
 *
 * The first click changes what is under the pointer: the next row slides up, or a dialog opens. So
 * no button can tell by itself, and one listener on the window stops the second click for them all.
 */

const CONTROL =
  'button, jp-button, summary, [type=checkbox], [data-command], ' +
  '.jp-pty-action, .jp-pty-items, .jp-pty-item, .jp-pty-moment';
/** Lab gives us no way to mark the buttons of our own notifications. */
const OURS = '[class*="jp-pty-"], [data-command^="pty:"], .jp-toast-buttonBar';

/** The usual bounds of a double click, for events that carry no count of clicks. */
const DOUBLE_MS = 500;
const DOUBLE_PIXELS = 4;

interface IPress {
  event: PointerEvent;
  /** The control of ours that it was on. */
  control: Element | undefined;
}

let before: IPress | undefined;
let latest: IPress | undefined;

/** Calling it again changes nothing. */
export function guardClicks(): void {
  addEventListener('pointerdown', onPress, true);
  addEventListener('pointerup', onRelease, true);
  addEventListener('mousedown', onClick, true);
  addEventListener('mouseup', onClick, true);
  addEventListener('click', onClick, true);
  addEventListener('keydown', onKey, true);
}

/** For a button that is meant to be pressed in quick succession, such as Next. */
export function repeatable(button: HTMLElement): HTMLElement {
  button.dataset.repeatable = 'true';
  return button;
}

function onPress(event: PointerEvent): void {
  [before, latest] = [latest, { event, control: controlOf(event) }];
}

function onClick(event: MouseEvent): void {
  if (event.detail > 1 && isGuarded()) {
    stop(event);
  }
}

/** Lumino's menus act on this event, and one may have opened under the pointer. */
function onRelease(event: PointerEvent): void {
  const isOnMenu = event.target instanceof Element && event.target.closest('.lm-Menu');
  if (isOnMenu && before && latest && isDouble(before.event, latest.event) && isGuarded()) {
    stop(event);
  }
}

function isDouble(one: PointerEvent, other: PointerEvent): boolean {
  const distance = Math.hypot(other.clientX - one.clientX, other.clientY - one.clientY);
  const isSoon = other.timeStamp - one.timeStamp < DOUBLE_MS;
  return one.button === other.button && isSoon && distance <= DOUBLE_PIXELS;
}

/** Whether either of the last two presses was on a control of ours that acts once. */
function isGuarded(): boolean {
  const [one, other] = [before?.control, latest?.control];
  return (one ?? other) !== undefined && !(one === other && mayRepeat(one));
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
