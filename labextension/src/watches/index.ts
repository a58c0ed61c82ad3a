/** The plugins of watches. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

export default [] as JupyterFrontEndPlugin<unknown>[];
