/** The frames of a terminal's stream (docs/reference/streams.md), and what carries them. */

import type { Command, Refusal, Terminal } from '../api/generated';

export interface ISize {
  cols: number;
  rows: number;
}

export type ITerminalStatus = ISize &
  Pick<
    Terminal,
    | 'id'
    | 'name'
    | 'state'
    | 'busy'
    | 'command'
    | 'last_exit_code'
    | 'exit_code'
    | 'cwd'
    | 'viewers'
    | 'disconnected_since'
    | 'queued'
    | 'condition'
  >;

export interface ISnapshot extends ISize {
  /** The transcript line that the cursor is on, once the next frame has been drawn. */
  line: number;
}

export interface IProgress {
  progress: number | null;
  eta: number | null;
}

/** What a command waits for, if anything. */
export type Question = 'input' | 'password' | null;

export interface IEnd {
  exit_code: number | null;
  deleted?: boolean;
}

export type HostMessage =
  | { type: 'read_only' }
  | { type: 'status'; terminal: ITerminalStatus }
  | ({ type: 'snapshot' } & ISnapshot)
  | { type: 'command'; command: Command; ended: boolean }
  | ({ type: 'progress' } & IProgress)
  | { type: 'question'; asks: Question }
  | ({ type: 'end' } & IEnd)
  | ({ type: 'error' } & Refusal);

export type Bytes = Uint8Array<ArrayBuffer>;
export type Frame = string | Bytes;
export type Query = Record<string, string | number | boolean>;

/** The close code after which connecting again would change nothing. */
export const ALL_SENT = 1000;

export interface IChannel {
  send(frame: Frame): void;
  /** The listener hears nothing after this. */
  close(): void;
}

export interface IChannelListener {
  frame(frame: Frame): void;
  closed(code: number): void;
}

/** One way to reach a terminal's stream: a websocket, or the kernel's comms. */
export type Transport = (terminal: string, query: Query, listener: IChannelListener) => IChannel;
