/** The plugins of export and import. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

export default [] as JupyterFrontEndPlugin<unknown>[];
