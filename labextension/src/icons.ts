import { LabIcon } from '@jupyterlab/ui-components';

/** Lab's themes colour whatever has the class `jp-icon3`. */
function filled(name: string, path: string): LabIcon {
  const svgstr =
    '<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">' +
    `<path class="jp-icon3 jp-icon-selectable" fill="#616161" fill-rule="evenodd" d="${path}"/></svg>`;
  return new LabIcon({ name: `jupyter-pty:${name}`, svgstr });
}

/** A prompt, on top of those that came before. */
export const ptyIcon = filled(
  'terminal',
  'M6 2h16v14h-2V4H6zM2 6h16v16H2zm3.9 4.2-1.2 1.2L7.3 14l-2.6 2.6 1.2 1.2L9.7 14zM10.5 16.3V18h5v-1.7z',
);

export const agentIcon = filled(
  'agent',
  'M11 2h2v4h7v14H4V6h7zM6 8v10h12V8zm2 2.5h2.5V13H8zm5.5 0H16V13h-2.5zM9 14.8h6v1.5H9zM1 10h2v6H1zm20 0h2v6h-2z',
);

export const optionsIcon = filled(
  'options',
  'M3 6h10V4h2v6h-2V8H3zm14 0h4v2h-4zM3 16h4v2H3zm6-2h2v2h10v2H11v2H9z',
);

export const plotIcon = filled(
  'plot',
  'M3 3h2v16h16v2H3zm4 11 4-6 4 3 4-6 1.7 1.1-5.2 7.8-4-3-2.8 4.2z',
);

export const workspaceIcon = filled(
  'workspace',
  'M12 3 2 8.5 12 14l10-5.5zM4.1 12.3 2 13.5 12 19l10-5.5-2.1-1.2L12 16.7z',
);

export const sandboxIcon = filled(
  'sandbox',
  'M3 4h18v7H3zm2 2v3h14V6zM3 13h18v7H3zm2 2v3h14v-3zm1.5-8.3h2v1.6h-2zm0 9h2v1.6h-2z',
);

export const notifierIcon = filled('notifier', 'M2 21l21-9L2 3v7l15 2-15 2z');

export const backIcon = filled('back', 'M20 11H7.8l5.6-5.6L12 4l-8 8 8 8 1.4-1.4L7.8 13H20z');

export const checkpointIcon = filled('checkpoint', 'M5 3h15l-3.5 5L20 13H7v8H5z');
