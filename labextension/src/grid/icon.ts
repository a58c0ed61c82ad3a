import { LabIcon } from '@jupyterlab/ui-components';

export const gridIcon = new LabIcon({
  name: 'jupyter-pty:grid',
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    '<path class="jp-icon3 jp-icon-selectable" fill="#616161" fill-rule="evenodd" ' +
    'd="M3 3h18v18H3zm2 2v14h6V5zm8 0v6h6V5zm0 8v6h6v-6z"/></svg>',
});
