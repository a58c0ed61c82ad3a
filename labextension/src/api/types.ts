/** The results of the operations, as docs/operations.md gives them. Times are in seconds. */

export type Source = 'person' | 'agent' | 'notebook' | 'script';
export type AgentAccess = 'full' | 'read' | 'none';

export interface Terminal {
  id: string;
  name: string;
  state: 'running' | 'exited' | 'lost';
  busy: boolean;
  command: string | null;
  command_id: number | null;
  last_exit_code: number | null;
  pid: number | null;
  cwd: string;
  cols: number;
  rows: number;
  exit_code: number | null;
  /** Output alone is no change to the feed, so this and the next two may lag. */
  lines: number;
  bytes: number;
  estimated_tokens: number;
  viewers: number;
  created: number;
  last_activity: number;
  shell: string;
  program: string | null;
  env: Record<string, string>;
  startup_commands: string[];
  agent_access: AgentAccess;
  source: Source;
  client: string | null;
  stock: string | null;
  workspace: string | null;
  sandbox: string | null;
  pending: boolean;
  record: boolean;
  pinned: boolean;
  accepted: boolean;
}

export interface Jobs {
  jobs: { pid: number; command: string }[];
  complete: boolean;
}

export interface Output {
  terminal: string;
  text: string;
  first_line: number;
  cursor: number;
  next_offset: number | null;
  more: boolean;
  omitted_lines: number;
  omitted_since: number | null;
  total_lines: number;
}

export interface Match {
  /** A name, as in every result but `Terminal.id` and `Pane.terminal_id`. */
  terminal: string;
  line: number;
  text: string;
  spans: [start: number, end: number][];
  before: string[];
  after: string[];
  command_id: number | null;
  time: number;
}

export interface Matches {
  matches: Match[];
  next_page: string | null;
}

export interface Command {
  id: number;
  terminal: string;
  command: string;
  source: Source;
  client: string | null;
  cwd: string;
  started: number;
  duration: number | null;
  exit_code: number | null;
  first_line: number;
  last_line: number | null;
}

export interface Commands {
  commands: Command[];
}

export interface Checkpoint {
  id: string;
  terminal: string;
  label: string;
  note: string;
  line: number;
  created: number;
  cwd: string;
  screen: string;
  env: Record<string, string>;
  secrets: string[];
}

export interface Checkpoints {
  checkpoints: Checkpoint[];
}

export interface Restored extends Terminal {
  notice: string;
}

export interface Event {
  id: number;
  kind: 'terminal' | 'command' | 'input' | 'watch' | 'tool' | 'agent';
  action: string;
  terminal: string | null;
  source: Source;
  client: string | null;
  text: string;
  line: number | null;
  time: number;
  command_id: number | null;
  exit_code: number | null;
  duration: number | null;
}

export interface Events {
  events: Event[];
  last_id: number;
}

export type Route = 'none' | 'notification' | 'viewer' | 'inspector';

export interface Alert {
  id: string;
  terminal: string;
  watch: string;
  label: string;
  route: Route;
  text: string;
  line: number;
  time: number;
  count: number;
  estimated: boolean;
}

export interface Pane {
  id: string;
  kind: 'terminal' | 'files' | 'editor' | 'viewer';
  terminal: string | null;
  terminal_id: string | null;
  path: string | null;
  line: number | null;
}

export interface Panes {
  panes: Pane[];
  focused: string | null;
  tree: Record<string, unknown> | null;
  revision: number;
}

export interface Layout {
  name: string;
  panes: number;
  saved: number;
}

export interface Layouts {
  layouts: Layout[];
}

export interface Workspace {
  name: string;
  env: Record<string, string>;
  cwd: string | null;
  shell: string | null;
  startup_commands: string[];
  sandbox: string | null;
  members: string[];
}

export interface Sandbox {
  name: string;
  kind: 'bubblewrap' | 'ssh' | 'command';
  writable: string[];
  readable: string[];
  network: boolean;
  host: string | null;
  options: string[];
  argv: string[];
  members: string[];
}
