/** The plugins of replay. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

export default [] as JupyterFrontEndPlugin<unknown>[];
