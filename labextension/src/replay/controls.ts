/** The bar under a replay. It keeps no state of its own. */

import { element, toolButton } from '../dom';
import type { IPart } from './parts';
import type { Timeline } from './timeline';

export interface IControlListener {
  toggle(): void;
  seek(position: number): void;
  setSpeed(speed: number): void;
  setSkipIdle(skips: boolean): void;
  choosePart(index: number): void;
}

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 64];

export class Controls {
  readonly node = element('div', 'jp-pty-replay-controls');
  private readonly play = toolButton('Play', '', () => this.listener.toggle());
  private readonly slider = element('input');
  private readonly markers = element('div', 'jp-pty-replay-markers');
  private readonly clock = element('span', 'jp-pty-replay-clock');
  private readonly speed = element('select');
  private readonly skipIdle = element('input');
  private readonly parts = element('select');

  constructor(private readonly listener: IControlListener) {
    const { slider, speed, skipIdle, parts } = this;
    this.play.classList.add('jp-pty-replay-play');
    Object.assign(slider, { type: 'range', step: 'any', min: '0', ariaLabel: 'Position' });
    slider.addEventListener('input', () => listener.seek(slider.valueAsNumber));
    speed.ariaLabel = 'Speed';
    speed.addEventListener('change', () => listener.setSpeed(Number(speed.value)));
    skipIdle.type = 'checkbox';
    skipIdle.addEventListener('change', () => listener.setSkipIdle(skipIdle.checked));
    Object.assign(parts, { ariaLabel: 'Part', hidden: true });
    parts.addEventListener('change', () => listener.choosePart(parts.selectedIndex));
    this.node.append(
      this.play,
      element('div', 'jp-pty-replay-track', this.markers, slider),
      this.clock,
      parts,
      speed,
      element('label', '', skipIdle, 'Skip idle time'),
    );
  }

  showOptions(speed: number, skipIdle: boolean): void {
    const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    this.speed.replaceChildren(...speeds.map((each) => new Option(`${each}×`, String(each))));
    this.speed.value = String(speed);
    this.skipIdle.checked = skipIdle;
  }

  showTimeline({ index, count }: IPart, { duration, markers }: Timeline): void {
    this.slider.max = String(duration);
    const names = Array.from({ length: count }, (_, at) => `Part ${at + 1} of ${count}`);
    this.parts.replaceChildren(...names.map((name) => new Option(name)));
    this.parts.selectedIndex = index;
    this.parts.hidden = count === 1;
    this.markers.replaceChildren(
      ...markers.map(({ label, position }) => {
        const button = toolButton(`Checkpoint ${label}`, '', () => this.listener.seek(position));
        button.className = 'jp-pty-replay-marker';
        button.style.left = `${duration && (100 * position) / duration}%`;
        return button;
      }),
    );
  }

  showPosition(position: number, duration: number, isPlaying: boolean): void {
    this.slider.valueAsNumber = position;
    this.clock.textContent = `${asClock(position)} / ${asClock(duration)}`;
    this.slider.ariaValueText = this.clock.textContent;
    this.play.title = this.play.ariaLabel = isPlaying ? 'Pause' : 'Play';
  }
}

function asClock(seconds: number): string {
  const whole = Math.floor(seconds);
  const padded = (count: number) => String(count % 60).padStart(2, '0');
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60)];
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole)}`;
}
