/** The plugins of workspaces. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';

export default [] as JupyterFrontEndPlugin<unknown>[];
