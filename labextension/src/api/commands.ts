/** The ids of the commands. A `terminal` argument is a terminal's id. */

export const CommandIDs = {
  /** `{terminal}`: a tab, or the transcript of a terminal that has ended. */
  open: 'pty:open',
  /** `{cwd?}`: at once, with the settings' defaults. */
  create: 'pty:create',
  createWithOptions: 'pty:create-with-options',
  createHere: 'pty:create-here',
  /** These take `{terminal}`, and without it act on the current tab. */
  rename: 'pty:rename',
  editProfile: 'pty:edit-profile',
  interrupt: 'pty:interrupt',
  handOver: 'pty:hand-over',
  kill: 'pty:kill',
  restart: 'pty:restart',
  delete: 'pty:delete',
  addCheckpoint: 'pty:add-checkpoint',
  /** `{terminal, access}` */
  setAgentAccess: 'pty:set-agent-access',
  find: 'pty:find',
  previousCommand: 'pty:previous-command',
  nextCommand: 'pty:next-command',
  /** These take `{command}`, a whole Command, and without it act on the current tab's block. */
  copyOutput: 'pty:copy-output',
  copyCommand: 'pty:copy-command',
  runAgain: 'pty:run-again',
  insertCell: 'pty:insert-cell',
  /** `{path, line, column}`, with a path under the server's root. */
  openFile: 'pty:open-file',
  createWorkspace: 'pty:create-workspace',
  createSandbox: 'pty:create-sandbox',
  /** `{terminal}`: to its sandbox, which is cut off. */
  logIn: 'pty:log-in',
  showPanel: 'pty:show-panel',
  connectAgent: 'pty:connect-agent',
  /** `{terminal, line?, command?}`: at a line, or where the command with that id begins. */
  openTranscript: 'pty:open-transcript',
  search: 'pty:search',
  history: 'pty:history',
  activity: 'pty:activity',
  grid: 'pty:grid',
  /** `{terminal}` */
  openInGrid: 'pty:open-in-grid',
  /** `{terminal?}` */
  addWatch: 'pty:add-watch',
  /** `{terminal?, command?, event?, text?}`: about a command's id, a capture or a selection. */
  inspect: 'pty:inspect',
  /** `{terminal}` */
  export: 'pty:export',
  import: 'pty:import',
  /** `{terminal}`: gives true if it was accepted. */
  acceptImport: 'pty:accept-import',
  /** `{terminal, command?}` */
  replay: 'pty:replay',
  /** `{terminal?, commands?: [{command_id}]}`: with neither, the latest sweep. */
  plot: 'pty:plot',
} as const;

export const PALETTE_CATEGORY = 'Persistent Terminals';
