/** One viewer's stream: reads its frames, acknowledges what is drawn, and connects again. */

import type { Command, Refusal } from '../api/generated';
import { ALL_SENT } from './protocol';
import type {
  Bytes,
  Frame,
  HostMessage,
  IChannel,
  IEnd,
  ISize,
  ISnapshot,
  IProgress,
  ITerminalStatus,
  Question,
  Transport,
} from './protocol';

/** A quarter of what the host lets go unacknowledged, so that it seldom has to pause. */
const ACKNOWLEDGE_EVERY = 2 ** 16;
const INPUT_FRAME = 2 ** 16;
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

export interface IStreamSource {
  /** A name or an id. */
  terminal: string;
  /** Only this command's output. */
  commandId?: number | null;
  readOnly?: boolean;
  /** Tried in order. The first that reaches the terminal is kept. */
  transports: readonly [Transport, ...Transport[]];
}

export type Connection =
  | { kind: 'connecting' }
  | { kind: 'live'; readOnly: boolean }
  | { kind: 'disconnected' }
  | ({ kind: 'ended' } & IEnd)
  | ({ kind: 'refused' } & Refusal);

export interface IStreamListener {
  connection(connection: Connection): void;
  status(status: ITerminalStatus): void;
  progress?(progress: IProgress): void;
  question?(asks: Question): void;
  keysRefused?(): void;
  snapshot(snapshot: ISnapshot): void;
  command?(command: Command, ended: boolean): void;
  output(data: Bytes, onDrawn: () => void): void;
}

export class TerminalStream {
  private channel: IChannel | null = null;
  private transportIndex = 0;
  private hasReached = false;
  private isLive = false;
  private isReadOnly = false;
  /** Keys that wait for the first connection. Null once that has been made, or has failed. */
  private earlyKeys: Bytes[] | null = [];
  private refusal: Refusal | null = null;
  private retryDelay = FIRST_RETRY_MS;
  private retryTimer: number | undefined;
  private progress = { drawn: 0, acknowledged: 0 };

  constructor(
    private readonly source: IStreamSource,
    private readonly listener: IStreamListener,
  ) {
    this.connect();
  }

  /** Keys typed while disconnected are dropped: by the time they arrived they would be stale. */
  type(data: Bytes): void {
    this.earlyKeys?.push(data);
    for (let start = 0; start < data.length; start += INPUT_FRAME) {
      this.steer(data.subarray(start, start + INPUT_FRAME));
    }
  }

  resize({ cols, rows }: ISize): void {
    this.steer(JSON.stringify({ type: 'resize', cols, rows }));
  }

  dispose(): void {
    window.clearTimeout(this.retryTimer);
    this.channel?.close();
    this.channel = null;
    this.isLive = false;
  }

  private steer(frame: Frame): void {
    if (this.isLive && !this.isReadOnly) {
      this.channel?.send(frame);
    }
  }

  private connect(): void {
    const { terminal, commandId, readOnly = false, transports } = this.source;
    const transport = transports[this.transportIndex] ?? transports[0];
    const query = { source: 'person', ack: true, progress: true, read_only: readOnly };
    this.isReadOnly = readOnly;
    this.refusal = null;
    this.progress = { drawn: 0, acknowledged: 0 };
    this.channel = transport(
      terminal,
      // A command's view gives way to saved text, in which an image would be missed.
      commandId == null ? { ...query, images: true } : { ...query, command_id: commandId },
      {
        frame: (frame) =>
          typeof frame === 'string'
            ? this.onMessage(JSON.parse(frame) as HostMessage)
            : this.onOutput(frame),
        closed: (code) => this.onClosed(code),
      },
    );
  }

  private onMessage(message: HostMessage): void {
    switch (message.type) {
      case 'read_only':
        this.isReadOnly = true;
        break;
      case 'status':
        if (!this.isLive) {
          this.isLive = this.hasReached = true;
          this.retryDelay = FIRST_RETRY_MS;
          const keys = this.earlyKeys ?? [];
          this.earlyKeys = null;
          this.listener.connection({ kind: 'live', readOnly: this.isReadOnly });
          keys.forEach((data) => this.type(data));
        }
        this.listener.status(message.terminal);
        break;
      case 'snapshot':
        this.listener.snapshot(message);
        break;
      case 'command':
        this.listener.command?.(message.command, message.ended);
        break;
      case 'progress':
        this.listener.progress?.(message);
        break;
      case 'question':
        this.listener.question?.(message.asks);
        break;
      case 'end':
        this.dispose();
        this.listener.connection({ ...message, kind: 'ended' });
        break;
      case 'error':
        // Later ones refuse a key, as in a terminal that has ended, which the status shows.
        this.refusal = this.isLive ? null : message;
        if (this.isLive && message.code === 'unavailable') {
          this.listener.keysRefused?.();
        }
        break;
    }
  }

  private onOutput(data: Bytes): void {
    const { progress } = this;
    this.listener.output(data, () => {
      progress.drawn += data.length;
      const isDue = progress.drawn - progress.acknowledged >= ACKNOWLEDGE_EVERY;
      if (isDue && progress === this.progress) {
        progress.acknowledged = progress.drawn;
        this.channel?.send(JSON.stringify({ type: 'ack', bytes: progress.drawn }));
      }
    });
  }

  private onClosed(code: number): void {
    this.dispose();
    if (!this.hasReached && this.transportIndex + 1 < this.source.transports.length) {
      this.transportIndex += 1;
      this.connect();
    } else if (this.refusal && code === ALL_SENT) {
      this.listener.connection({ ...this.refusal, kind: 'refused' });
    } else {
      this.earlyKeys = null;
      this.transportIndex = this.hasReached ? this.transportIndex : 0;
      this.retryTimer = window.setTimeout(() => this.connect(), this.retryDelay);
      this.retryDelay = Math.min(2 * this.retryDelay, SLOWEST_RETRY_MS);
      this.listener.connection({ kind: 'disconnected' });
    }
  }
}
