import { LabIcon } from '@jupyterlab/ui-components';

export const watchIcon = new LabIcon({
  name: 'jupyter-pty:watch',
  svgstr:
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    '<path class="jp-icon3 jp-icon-selectable" fill="#616161" fill-rule="evenodd" ' +
    'd="M1 12a12 12 0 0 1 22 0 12 12 0 0 1-22 0m2.3 0a10 10 0 0 0 17.4 0 10 10 0 0 0-17.4 0' +
    'M12 8.5a3.5 3.5 0 1 1 0 7 3.5 3.5 0 0 1 0-7"/></svg>',
});
