/** The rows of every list: drawn by key, so that the focus stays put, and walked by the keys. */

export interface Row {
  /** What the row stands for. */
  key: string;
  /** While it stays the same, the row is not drawn again. Without one, it always is. */
  version?: unknown;
  /** It may change the row's earlier element and give that back. */
  render(earlier?: HTMLElement): HTMLElement;
}

const PAGE = 10;
const STEPS: Partial<Record<string, number>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: -Infinity,
  End: Infinity,
};
const SIDEWAYS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** The arrow keys move the focus. Tab stops only in the current row. */
export class Rows {
  /** Called for Up in the first row, and for Down in the last. */
  leaveUpwards?: () => void;
  leaveDownwards?: () => void;
  /** The key of the row from which the keys go on. */
  protected current: string | null = null;
  /** Where that row is, or was before it went. */
  private place = 0;
  private shown = new Map<string, { version: unknown; node: HTMLElement }>();

  constructor(readonly node: HTMLElement) {
    node.tabIndex = -1;
    node.addEventListener('keydown', (event) => this.onKey(event));
    node.addEventListener('focusin', ({ target }) => this.onFocus(this.keyAt(target)));
    node.addEventListener('focus', () => this.resume());
  }

  get keys(): string[] {
    return [...this.shown.keys()];
  }

  show(rows: Row[]): void {
    const restoreFocus = this.noteFocus();
    const before = this.shown;
    this.shown = new Map(
      rows.map((row) => {
        const { key, version } = row;
        const old = before.get(key);
        const isSame = old && version !== undefined && version === old.version;
        return [key, isSame ? old : { version, node: this.prepare(row.render(old?.node)) }];
      }),
    );
    for (const [key, { node }] of before) {
      if (node !== this.nodeOf(key)) {
        node.remove();
      }
    }
    // Only what is out of place is moved, since a move takes the focus and the pointer from it.
    let next = this.node.firstElementChild;
    for (const { node } of this.shown.values()) {
      if (node === next) {
        next = node.nextElementSibling;
      } else {
        this.node.insertBefore(node, next);
      }
    }
    this.setCurrent(this.current);
    restoreFocus();
  }

  /** Beyond either end is the row at that end. */
  moveTo(index: number): void {
    const { keys } = this;
    const key = keys[Math.max(0, Math.min(index, keys.length - 1))];
    if (key !== undefined) {
      this.enter(key);
    }
  }

  nodeOf(key: string | null | undefined): HTMLElement | undefined {
    return key == null ? undefined : this.shown.get(key)?.node;
  }

  keyAt(target: EventTarget | null): string | undefined {
    return [...this.shown].find(([, { node }]) => node.contains(target as Node | null))?.[0];
  }

  setCurrent(key: string | null): void {
    this.current = key;
    const index = this.keys.findIndex((each) => each === key);
    this.place = index < 0 ? this.place : index;
    this.markCurrent();
  }

  /** The focus has come to the list as a whole. */
  protected resume(): void {
    this.moveTo(this.place);
  }

  protected enter(key: string): void {
    controlsOf(this.nodeOf(key))[0]?.focus();
  }

  protected onFocus(key: string | undefined): void {
    this.setCurrent(key ?? this.current);
  }

  protected prepare(row: HTMLElement): HTMLElement {
    controlsOf(row).forEach((control) => (control.tabIndex = -1));
    return row;
  }

  protected markCurrent(): void {
    const row = this.nodeOf(this.current) ?? this.node.firstElementChild;
    this.node.querySelectorAll<HTMLElement>('[tabindex="0"]').forEach((old) => (old.tabIndex = -1));
    controlsOf(row).forEach((control) => (control.tabIndex = 0));
  }

  /** If its row has gone, the focus goes to the body of the next, and never to its Remove. */
  protected noteFocus(): () => void {
    const focused = document.activeElement as HTMLElement | null;
    const key = this.keyAt(focused);
    const index = controlsOf(this.nodeOf(key)).findIndex((control) => control === focused);
    return () => {
      if (key !== undefined && document.activeElement !== focused) {
        const controls = controlsOf(this.nodeOf(key));
        (controls[index] ?? controls[0] ?? this.node).focus();
      }
    };
  }

  private onKey(event: KeyboardEvent): void {
    const [step, sideways] = [STEPS[event.key], SIDEWAYS[event.key]];
    // A row that has gone lies just before the one that took its place.
    const index = this.place - Number(!this.nodeOf(this.current) && (step ?? 0) > 0);
    const controls = controlsOf(this.nodeOf(this.current)).filter(({ tabIndex }) => tabIndex === 0);
    if (step === -1 && index === 0 && this.leaveUpwards) {
      this.leaveUpwards();
    } else if (step === 1 && index === this.shown.size - 1 && this.leaveDownwards) {
      this.leaveDownwards();
    } else if (step !== undefined) {
      this.moveTo(index + step);
    } else if (sideways !== undefined) {
      controls[controls.findIndex((control) => control === event.target) + sideways]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}

let lastId = 0;

/** Rows of which one is selected. The list has the focus, and its buttons are for the mouse. */
export class Listbox extends Rows {
  /** `onPick` hears of the person's choice, which holds once it is passed to `setCurrent`. */
  constructor(
    node: HTMLElement,
    label: string,
    private readonly onPick: (key: string) => void,
  ) {
    super(node);
    node.tabIndex = 0;
    node.setAttribute('role', 'listbox');
    node.setAttribute('aria-label', label);
    node.addEventListener('click', ({ target }) => this.onFocus(this.keyAt(target)));
  }

  reveal(): void {
    this.nodeOf(this.current)?.scrollIntoView({ block: 'nearest' });
  }

  protected override resume(): void {
    // It keeps the focus itself.
  }

  protected override enter(key: string): void {
    this.onPick(key);
    this.node.focus();
    this.reveal();
  }

  protected override onFocus(key: string | undefined): void {
    if (key !== undefined) {
      this.onPick(key);
    }
  }

  protected override prepare(row: HTMLElement): HTMLElement {
    row.id ||= `jp-pty-option-${++lastId}`;
    row.setAttribute('role', 'option');
    return super.prepare(row);
  }

  protected override markCurrent(): void {
    const row = this.nodeOf(this.current);
    if (!row?.hasAttribute('aria-selected')) {
      this.node.querySelector('[aria-selected]')?.removeAttribute('aria-selected');
      row?.setAttribute('aria-selected', 'true');
      this.node.setAttribute('aria-activedescendant', row?.id ?? '');
    }
  }

  protected override noteFocus(): () => void {
    return () => undefined;
  }
}

function controlsOf(row: Element | null | undefined): HTMLElement[] {
  return [...(row?.querySelectorAll<HTMLElement>('button, input, pre[tabindex]') ?? [])];
}
