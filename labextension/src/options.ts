/** Our page of the settings editor, which schema/options.json describes. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ISettingRegistry } from '@jupyterlab/settingregistry';
import { Token } from '@lumino/coreutils';
import { Signal } from '@lumino/signaling';

const PLUGIN_ID = 'jupyter-pty:options';
const DEFAULTS = {
  shell: '',
  showEnded: true,
  notifyOfPasswords: true,
  notifyOfLongCommands: true,
  longCommandSeconds: 30,
};

export class Options {
  current = DEFAULTS;
  readonly changed = new Signal<this, void>(this);

  follow(settings: ISettingRegistry.ISettings): void {
    const apply = () => {
      this.current = { ...DEFAULTS, ...settings.composite };
      this.changed.emit();
    };
    settings.changed.connect(apply);
    apply();
  }
}

export const IOptions = new Token<Options>('jupyter-pty:IOptions', 'The settings of jupyter-pty.');

export const optionsPlugin: JupyterFrontEndPlugin<Options> = {
  id: PLUGIN_ID,
  description: 'Reads the settings of the panel, the tabs and the notifications.',
  provides: IOptions,
  optional: [ISettingRegistry],
  activate(_app, registry: ISettingRegistry | null) {
    const options = new Options();
    void registry?.load(PLUGIN_ID).then((settings) => options.follow(settings));
    return options;
  },
};
