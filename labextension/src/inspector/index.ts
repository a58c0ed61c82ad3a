/** The plugins of the inspector. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

export default [] as JupyterFrontEndPlugin<unknown>[];
