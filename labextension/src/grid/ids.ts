/** The commands that only the grid's own menus, keys and palette entries use. */

export const GridCommandIDs = {
  newTerminal: 'pty:grid-new-terminal',
  /** `{kind}`: asks for the path of a file, or takes the file browser's folder. */
  addPath: 'pty:grid-add-path',
  /** `{kind}`: what is selected in a file browser. */
  addSelected: 'pty:grid-add-selected',
  nextPane: 'pty:grid-next-pane',
  previousPane: 'pty:grid-previous-pane',
  closePane: 'pty:grid-close-pane',
  saveLayout: 'pty:save-layout',
  /** These take `{name}`, and without it ask. */
  loadLayout: 'pty:load-layout',
  removeLayout: 'pty:remove-layout',
} as const;
