import { LabIcon } from '@jupyterlab/ui-components';

export const inspectorIcon = new LabIcon({
  name: 'jupyter-pty:inspector',
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    '<path class="jp-icon3 jp-icon-selectable" fill="#616161" fill-rule="evenodd" ' +
    'd="M2 3h20v15H9l-4 4v-4H2zm2 2v11h16V5zm3 3h10v1.7H7zm0 3.3h7V13H7z"/></svg>',
});
