/** The part of anywidget's model that we use, typed by the traits of each widget. */

export interface ICustomMessage {
  type: string;
  [field: string]: unknown;
}

export type MessageListener = (message: ICustomMessage, buffers?: DataView<ArrayBuffer>[]) => void;

export interface IModel<Traits> {
  get<Name extends keyof Traits>(name: Name): Traits[Name];
  set<Name extends keyof Traits>(name: Name, value: Traits[Name]): void;
  save_changes(): void;
  on(event: `change:${string & keyof Traits}`, listener: () => void): void;
  on(event: 'msg:custom', listener: MessageListener): void;
  off(event: 'msg:custom', listener: MessageListener): void;
  send(message: ICustomMessage, callbacks?: undefined, buffers?: ArrayBuffer[]): void;
}

/** Undoes a rendering. anywidget itself removes a view's listeners from the model. */
export type Cleanup = () => void;
