/** Plays a recording back. A plain element with no Lab imports, so that a widget can show it. */

import { element } from '../dom';
import { Controls } from './controls';
import { fetchPart } from './parts';
import type { IPart, RecordingSource } from './parts';
import { Stage } from './stage';
import { Timeline } from './timeline';

export interface IPlayOptions {
  speed: number;
  skipIdle: boolean;
}

/** Seconds to which a pause is cut. */
const LONGEST_PAUSE = 1;
const TICK_MS = 30;

export class Player {
  readonly node = element('div', 'jp-pty-view jp-pty-replay');
  private readonly notice = element('div', 'jp-pty-notice');
  private readonly controls = new Controls({
    toggle: () => this.toggle(),
    seek: (position) => void this.seek(position),
    setSpeed: (speed) => this.configure({ speed }),
    setSkipIdle: (skipIdle) => this.configure({ skipIdle }),
    choosePart: (index) => void this.load(index, 'play'),
  });
  private readonly stage = import('../view/emulator').then(({ Emulator }) => {
    const stage = new Stage(new Emulator());
    this.node.prepend(stage.node);
    return stage;
  });
  private loading = new AbortController();
  private part: IPart | null = null;
  private timeline = new Timeline([], [], 0);
  private position = 0;
  /** A new one at each start, so that a loop can tell that it has been replaced. */
  private playing: object | null = null;

  /** Unless it plays at once, it rests on the last frame. */
  constructor(
    private readonly source: RecordingSource,
    private options: IPlayOptions,
    autoplay: boolean,
  ) {
    this.node.tabIndex = 0;
    this.node.dataset.lmSuppressShortcuts = 'true';
    this.node.addEventListener('keydown', (event) => this.onKey(event));
    this.notice.role = 'status';
    this.node.append(this.notice, this.controls.node);
    this.configure({});
    void this.load(0, autoplay ? 'play' : 'rest');
  }

  configure(changes: Partial<IPlayOptions>): void {
    const before = this.options;
    this.options = { ...before, ...changes };
    this.controls.showOptions(this.options.speed, this.options.skipIdle);
    if (this.part && before.skipIdle !== this.options.skipIdle) {
      const old = this.timeline;
      this.layOut(this.part);
      void this.seek(old.carryOver(this.position, this.timeline));
    }
  }

  /** With whatever has been printed since. */
  startOver(): void {
    void this.load(0, 'play');
  }

  dispose(): void {
    this.playing = this.part = null;
    this.loading.abort();
    this.stage.then((stage) => stage.dispose()).catch(() => undefined);
  }

  private async load(index: number, then: 'play' | 'rest'): Promise<void> {
    this.loading.abort();
    const { signal } = (this.loading = new AbortController());
    this.playing = null;
    this.notice.textContent = 'Loading…';
    try {
      const [part] = await Promise.all([fetchPart(this.source, index, signal), this.stage]);
      signal.throwIfAborted();
      this.notice.textContent = part.frames.some(({ text }) => text) ? '' : 'No output to play.';
      this.layOut((this.part = part));
      await (then === 'play' ? this.playFrom(0) : this.seek(Infinity));
    } catch (error) {
      if (!signal.aborted) {
        this.notice.textContent = error instanceof Error ? error.message : String(error);
      }
    }
  }

  private layOut(part: IPart): void {
    const longestPause = this.options.skipIdle ? LONGEST_PAUSE : Infinity;
    this.timeline = new Timeline(part.frames, part.markers, longestPause);
    this.controls.showTimeline(part, this.timeline);
  }

  private toggle(): void {
    if (this.playing) {
      this.playing = null;
      void this.seek(this.position);
    } else {
      void this.playFrom(this.position < this.timeline.duration ? this.position : 0);
    }
  }

  private async playFrom(position: number): Promise<void> {
    const run = (this.playing = {});
    await this.seek(position);
    let last = performance.now();
    while (this.playing === run && this.position < this.timeline.duration) {
      await new Promise((resolve) => setTimeout(resolve, TICK_MS));
      const elapsed = (performance.now() - last) / 1000;
      last = performance.now();
      if (this.playing === run) {
        await this.seek(this.position + elapsed * this.options.speed);
      }
    }
    if (this.playing === run && this.part) {
      this.playing = null;
      const next = this.part.index + 1;
      void (next < this.part.count ? this.load(next, 'play') : this.seek(this.position));
    }
  }

  private async seek(position: number): Promise<void> {
    const { part, timeline } = this;
    this.position = Math.min(Math.max(position, 0), timeline.duration);
    this.controls.showPosition(this.position, timeline.duration, this.playing !== null);
    if (part) {
      await (await this.stage).show(part, timeline.framesAt(this.position));
    }
  }

  private onKey(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const step = { ArrowLeft: -5, ArrowRight: 5 }[event.key];
    if (event.key === ' ' && !target.matches('button, select, [type=checkbox]')) {
      this.toggle();
    } else if (step && !target.matches('select, [type=range]')) {
      void this.seek(this.position + step);
    } else {
      return;
    }
    event.preventDefault();
  }
}
