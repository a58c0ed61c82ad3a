// Written by `make generate`: change the source, not this. docs/reference/operations.md explains each.

export type Source = 'person' | 'agent' | 'notebook' | 'script';
export type Route = 'none' | 'notification' | 'viewer' | 'inspector';
export type EventKind = 'terminal' | 'command' | 'input' | 'watch' | 'tool' | 'agent';
export type JobState = 'starting' | 'queued' | 'running' | 'waiting_input' | 'stalled' | 'stopped' | 'disconnected' | 'finished' | 'failed' | 'ended' | 'lost';
export type NotificationKind = 'failed' | 'finished' | 'waiting' | 'stalled' | 'watch' | 'disconnected';
export type OutcomeState = 'finished' | 'running' | 'starting' | 'waiting_input' | 'idle' | 'lost';
export type Until = 'finished' | 'waiting_input' | 'quiet' | 'exited' | 'output';
export type ScreenFormat = 'text' | 'ansi' | 'html';
export type PaneKind = 'terminal' | 'files' | 'editor' | 'viewer';
export type Direction = 'right' | 'left' | 'below' | 'above' | 'tab';
export type SandboxKind = 'bubblewrap' | 'ssh' | 'command' | 'slurm';
export type TerminalState = 'running' | 'exited' | 'lost';
export type AgentAccess = 'full' | 'read' | 'none';
export type ExportFormat = 'bundle' | 'cast' | 'text' | 'html' | 'ipynb';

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
  login: string | null;
}

export interface Terminal {
  id: string;
  name: string;
  state: TerminalState;
  busy: boolean;
  command: string | null;
  command_id: number | null;
  last_exit_code: number | null;
  pid: number | null;
  cwd: string;
  cols: number;
  rows: number;
  exit_code: number | null;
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
  durable: boolean;
  connected: boolean;
  disconnected_since: number | null;
  needs_login: boolean;
  queued: string | null;
  condition: string | null;
  steps: Step[];
  shortfall: string | null;
  nested: NestedShell | null;
  background: string[];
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

export interface Change {
  before: string | null;
  after: string | null;
}

export interface Diff {
  terminal: string;
  start: string;
  end: string | null;
  commands: Command[];
  cwd: Change | null;
  env: Record<string, Change>;
  first_line: number;
  last_line: number;
}

export interface Restored extends Terminal {
  notice: string;
}

export interface Event {
  id: number;
  kind: EventKind;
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
  watch: string | null;
  label: string | null;
  route: Route | null;
  dropped: number;
  last_line: number | null;
  capture: string | null;
}

export interface Events {
  events: Event[];
  last_id: number;
}

export interface Step {
  label: string;
  operation: string;
  arguments: Record<string, unknown>;
  needs: string | null;
}

export interface Counts {
  terminals: number;
  running: number;
  busy: number;
  commands: number;
  lines: number;
}

export interface Health {
  version: string;
  host_pid: number;
  keeper_pid: number | null;
  engine: string;
  state_dir: string;
  uptime: number;
  counts: Counts;
  history_bytes: number;
  problems: string[];
  steps: Step[];
}

export interface Job {
  command_id: number | null;
  terminal: string;
  command: string;
  variables: Record<string, string>;
  state: JobState;
  exit_code: number | null;
  duration: number;
  progress: number | null;
  eta: number | null;
  cpu_percent: number | null;
  memory: number | null;
  peak_memory: number | null;
  gpu_memory: number | null;
  gpu_percent: number | null;
  silent_for: number | null;
  last_line: string;
  metrics: Record<string, number | 'NaN' | 'Infinity' | '-Infinity'>;
  watches: string[];
  ended_by: string | null;
  background: boolean;
  pid: number | null;
}

export interface Jobs {
  jobs: Job[];
  complete: boolean;
}

export interface JobSettings {
  terminal: string;
  command_id: number;
  variables: Record<string, string>;
  stalled_after: number;
}

export interface Metrics {
  rows: (Record<string, number | 'NaN' | 'Infinity' | '-Infinity'>)[];
  names: string[];
  total_rows: number;
  more_names: boolean;
}

export interface Curve {
  terminal: string;
  terminal_id: string;
  command_id: number;
  label: string;
  running: boolean;
  x: number[];
  values: (number | 'NaN' | 'Infinity' | '-Infinity')[];
  lines: number[];
  seconds: number[];
  cpu_percent: number[];
  memory: number[];
}

export interface Plot {
  metric: string | null;
  axis: string;
  names: string[];
  curves: Curve[];
  picture: string | null;
}

export interface Notifier {
  name: string;
  service: string;
  on: NotificationKind[];
  min_duration: number;
  unsent: number;
  last_sent: number | null;
  problem: string | null;
}

export interface Notifiers {
  notifiers: Notifier[];
}

export interface Caret {
  row: number;
  col: number;
  visible: boolean;
}

export interface Outcome {
  terminal: string;
  command_id: number | null;
  state: OutcomeState;
  exit_code: number | null;
  output: string;
  omitted_lines: number;
  omitted_since: number | null;
  cursor: number;
  cwd: string;
  duration: number | null;
  screen: string | null;
  caret: Caret | null;
  same_screen: boolean;
  password: boolean;
  listening: boolean;
  shell_ended: boolean;
  notice: string | null;
  login: string | null;
  at_shell_prompt: boolean;
  condition: string | null;
  steps: Step[];
  progress: number | null;
  eta: number | null;
  reason: 'matched' | 'timeout' | Until | null;
  match: string | null;
  match_line: number | null;
  alerts: string | null;
}

export interface Signalled extends Outcome {
  signal: string;
  relay: string | null;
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
  pruned_lines: number;
  times: (number | null)[] | null;
  condition: string | null;
  steps: Step[];
  alerts: string | null;
}

export interface Redacted {
  terminal: string;
  count: number;
  found_in: string[];
}

export interface Screen {
  terminal: string;
  text: string;
  caret: Caret;
  cols: number;
  rows: number;
  alternate: boolean;
  same_screen: boolean;
  condition: string | null;
  steps: Step[];
  alerts: string | null;
}

export interface Match {
  terminal: string;
  line: number;
  text: string;
  spans: number[][];
  before: string[];
  after: string[];
  command_id: number | null;
  command: string | null;
  time: number;
}

export interface Matches {
  matches: Match[];
  next_page: string | null;
  this_project: boolean;
}

export interface Pane {
  id: string;
  kind: PaneKind;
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

export interface Link {
  url: string;
}

export interface Sandbox {
  id: string;
  name: string;
  kind: SandboxKind;
  writable: string[];
  readable: string[];
  network: boolean;
  gpus: boolean;
  host: string | null;
  options: string[];
  argv: string[];
  ssh_options: string[];
  idle_minutes: number;
  members: string[];
}

export interface Sandboxes {
  sandboxes: Sandbox[];
}

export interface SandboxTrial {
  sandbox: string;
  problem: string | null;
  machine: string | null;
  system: string | null;
  user: string | null;
  shell: string | null;
  durable: boolean | null;
  duration: number;
}

export interface SandboxLogin {
  sandbox: string;
  terminal: string | null;
}

export interface SshHost {
  name: string;
  sandbox: string | null;
}

export interface SshHosts {
  hosts: SshHost[];
}

export interface NestedShell {
  shell: string;
  login: string;
  command_id: number;
  handed_over: boolean;
}

export interface Terminals {
  terminals: Terminal[];
}

export interface Commands {
  commands: Command[];
}

export interface Deleted {
  terminal: string;
}

export interface AgentToken {
  name: string;
  sandbox: string | null;
  created: number;
  last_used: number | null;
}

export interface NewToken {
  name: string;
  sandbox: string | null;
  token: string;
}

export interface AgentTokens {
  tokens: AgentToken[];
}

export interface AgentSession {
  terminals: string[];
}

export interface Exported {
  terminal: string;
  path: string;
  format: ExportFormat;
  bytes: number;
  hidden: number;
  notice: string;
}

export interface Imported extends Terminal {
  notice: string;
}

export interface ImportedProfile {
  kind: 'terminal' | 'workspace' | 'checkpoint';
  name: string;
  cwd: string | null;
  shell: string | null;
  program: string | null;
  env: Record<string, string>;
  startup_commands: string[];
}

export interface ImportReview {
  terminal: string;
  profiles: ImportedProfile[];
  notice: string;
}

export interface Frame {
  time: number;
  text: string;
  size: number[] | null;
}

export interface Marker {
  time: number;
  label: string;
}

export interface Recording {
  terminal: string;
  command: string | null;
  cols: number;
  rows: number;
  frames: Frame[];
  markers: Marker[];
  start: number;
  end: number;
  next_offset: number | null;
}

export interface Watch {
  id: string;
  label: string;
  pattern: string;
  regex: boolean;
  ignore_case: boolean;
  terminal: string | null;
  workspace: string | null;
  capture: string | number;
  route: Route;
  enabled: boolean;
  matches: number;
  dropped: number;
  estimated: boolean;
  last_match: number | null;
}

export interface Watches {
  watches: Watch[];
}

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

export interface Alerts {
  alerts: Alert[];
}

export interface Answer {
  answer: string;
  model: string;
  cut_off: boolean;
}

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Question {
  endpoint: string | null;
  model: string;
  text: string;
  messages: Message[];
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

export interface Workspaces {
  workspaces: Workspace[];
}

export interface Variables {
  env: Record<string, string>;
  shown: Record<string, string>;
  notice: string;
}

export interface WorkspaceStatus extends Workspace {
  terminals: Terminal[];
}

export interface Refusal {
  code: string;
  message: string;
  steps: Step[];
}

export interface BroadcastResult {
  terminal: string;
  outcome: Outcome | null;
  error: Refusal | null;
}

export interface Broadcast {
  results: BroadcastResult[];
}

export interface Waited extends Broadcast {
  pending: number[];
  timed_out: boolean;
}

export interface Operations {
  run_command: {
    arguments: {
      command: string;
      terminal?: string | null;
      cwd?: string | null;
      until?: string | null;
      regex?: boolean;
      timeout?: number | null;
      max_chars?: number;
      request_id?: string | null;
    };
    result: Outcome;
  };
  send_input: {
    arguments: {
      text?: string | null;
      terminal?: string | null;
      keys?: string[] | null;
      enter?: boolean | null;
      timeout?: number;
      max_chars?: number;
    };
    result: Outcome;
  };
  wait_for_output: {
    arguments: {
      pattern?: string | null;
      terminal?: string | null;
      regex?: boolean;
      until?: Until | null;
      since?: number | null;
      command_id?: number | null;
      quiet_for?: number;
      timeout?: number | null;
      max_chars?: number;
    };
    result: Outcome;
  };
  start_command: {
    arguments: {
      command: string;
      terminal?: string | null;
      workspace?: string | null;
      sandbox?: string | null;
      request_id?: string | null;
    };
    result: Outcome;
  };
  wait_for_jobs: {
    arguments: {
      terminals?: string[] | null;
      command_ids?: number[] | null;
      workspace?: string | null;
      until?: 'all' | 'any';
      timeout?: number | null;
      max_chars?: number;
    };
    result: Waited;
  };
  read_output: {
    arguments: {
      terminal?: string | null;
      since?: number | null;
      head?: number | null;
      tail?: number | null;
      command_id?: number | null;
      checkpoint?: string | null;
      max_chars?: number;
      offset?: number;
      raw?: boolean;
      times?: boolean;
      since_time?: string | number | null;
    };
    result: Output;
  };
  read_screen: {
    arguments: {
      terminal?: string | null;
      format?: ScreenFormat;
    };
    result: Screen;
  };
  search_output: {
    arguments: {
      query: string;
      regex?: boolean;
      ignore_case?: boolean;
      terminal?: string | null;
      command_id?: number | null;
      newer_than?: number | null;
      context?: number;
      limit?: number;
      page?: string | null;
    };
    result: Matches;
  };
  list_commands: {
    arguments: {
      terminal?: string | null;
      query?: string | null;
      failed?: boolean | null;
      source?: Source | null;
      cwd?: string | null;
      limit?: number;
    };
    result: Commands;
  };
  read_metrics: {
    arguments: {
      terminal?: string | null;
      command_id?: number | null;
      command_ids?: number[] | null;
      names?: string[] | null;
      pattern?: string | null;
      max_rows?: number;
    };
    result: Metrics;
  };
  plot_metrics: {
    arguments: {
      metric?: string | null;
      terminal?: string | null;
      command_ids?: number[] | null;
      pattern?: string | null;
      picture?: boolean;
    };
    result: Plot;
  };
  create_terminal: {
    arguments: {
      name?: string | null;
      shell?: string | null;
      program?: string | null;
      cwd?: string | null;
      env?: Record<string, string> | null;
      startup_commands?: string[] | null;
      cols?: number | null;
      rows?: number | null;
      workspace?: string | null;
      sandbox?: string | null;
      record?: boolean;
    };
    result: Terminal;
  };
  copy_terminal: {
    arguments: {
      terminal?: string | null;
      name?: string | null;
    };
    result: Restored;
  };
  list_terminals: {
    arguments: {
      state?: TerminalState | null;
      workspace?: string | null;
    };
    result: Terminals;
  };
  terminal_status: {
    arguments: {
      terminal?: string | null;
    };
    result: Terminal;
  };
  list_jobs: {
    arguments: {
      terminal?: string | null;
      workspace?: string | null;
      ended?: number;
    };
    result: Jobs;
  };
  configure_job: {
    arguments: {
      command_id: number;
      variables?: Record<string, string> | null;
      stalled_after?: number | null;
    };
    result: JobSettings;
  };
  configure_terminal: {
    arguments: {
      terminal?: string | null;
      name?: string | null;
      set_env?: Record<string, string> | null;
      unset_env?: string[] | null;
      startup_commands?: string[] | null;
      workspace?: string | null;
      agent_access?: AgentAccess | null;
      pinned?: boolean | null;
    };
    result: Terminal;
  };
  send_signal: {
    arguments: {
      signal?: string;
      terminal?: string | null;
      timeout?: number;
      max_chars?: number;
    };
    result: Signalled;
  };
  enter_shell: {
    arguments: {
      terminal?: string | null;
    };
    result: Outcome;
  };
  hand_over_shell: {
    arguments: {
      terminal?: string | null;
    };
    result: Outcome;
  };
  resize_terminal: {
    arguments: {
      terminal?: string | null;
      cols?: number | null;
      rows?: number | null;
    };
    result: Terminal;
  };
  kill_terminal: {
    arguments: {
      terminal?: string | null;
      signal?: string;
    };
    result: Terminal;
  };
  restart_terminal: {
    arguments: {
      terminal?: string | null;
      fresh?: boolean;
    };
    result: Terminal;
  };
  delete_terminal: {
    arguments: {
      terminal: string;
    };
    result: Deleted;
  };
  add_checkpoint: {
    arguments: {
      label?: string | null;
      terminal?: string | null;
      note?: string;
    };
    result: Checkpoint;
  };
  list_checkpoints: {
    arguments: {
      terminal?: string | null;
    };
    result: Checkpoints;
  };
  remove_checkpoint: {
    arguments: {
      checkpoint: string;
      terminal?: string | null;
    };
    result: Checkpoints;
  };
  diff_checkpoints: {
    arguments: {
      start: string;
      end?: string | null;
      terminal?: string | null;
    };
    result: Diff;
  };
  restore_checkpoint: {
    arguments: {
      checkpoint: string;
      terminal?: string | null;
      name?: string | null;
    };
    result: Restored;
  };
  list_events: {
    arguments: {
      terminal?: string | null;
      kind?: EventKind | null;
      source?: Source | null;
      watch?: string | null;
      after_id?: number | null;
      timeout?: number;
      limit?: number;
    };
    result: Events;
  };
  post_event: {
    arguments: {
      text?: string;
      action?: string;
      kind?: 'agent' | 'tool';
      terminal?: string | null;
      client?: string | null;
    };
    result: Event;
  };
  open_pane: {
    arguments: {
      terminal?: string | null;
      path?: string | null;
      kind?: PaneKind | null;
      line?: number | null;
      beside?: string | null;
      direction?: Direction;
    };
    result: Panes;
  };
  list_panes: {
    arguments: Record<string, never>;
    result: Panes;
  };
  arrange_panes: {
    arguments: {
      tree: Record<string, unknown>;
      revision: number;
      focused?: string | null;
    };
    result: Panes;
  };
  focus_pane: {
    arguments: {
      pane: string;
    };
    result: Panes;
  };
  close_pane: {
    arguments: {
      pane: string;
    };
    result: Panes;
  };
  follow_rename: {
    arguments: {
      path: string;
      to: string;
    };
    result: Panes;
  };
  save_layout: {
    arguments: {
      name: string;
    };
    result: Layout;
  };
  load_layout: {
    arguments: {
      name: string;
    };
    result: Panes;
  };
  list_layouts: {
    arguments: Record<string, never>;
    result: Layouts;
  };
  remove_layout: {
    arguments: {
      name: string;
    };
    result: Layouts;
  };
  web_url: {
    arguments: {
      terminal?: string | null;
    };
    result: Link;
  };
  create_workspace: {
    arguments: {
      name: string;
      env?: Record<string, string> | null;
      cwd?: string | null;
      shell?: string | null;
      startup_commands?: string[] | null;
      sandbox?: string | null;
    };
    result: Workspace;
  };
  list_workspaces: {
    arguments: Record<string, never>;
    result: Workspaces;
  };
  workspace_status: {
    arguments: {
      name: string;
    };
    result: WorkspaceStatus;
  };
  configure_workspace: {
    arguments: {
      name: string;
      env?: Record<string, string> | null;
      set_env?: Record<string, string> | null;
      unset_env?: string[] | null;
      cwd?: string | null;
      shell?: string | null;
      startup_commands?: string[] | null;
      sandbox?: string | null;
    };
    result: Workspace;
  };
  apply_workspace: {
    arguments: {
      name: string;
    };
    result: WorkspaceStatus;
  };
  remove_workspace: {
    arguments: {
      name: string;
    };
    result: Workspaces;
  };
  preview_variables: {
    arguments: {
      text: string;
      terminal?: string | null;
      workspace?: string | null;
      sandbox?: string | null;
    };
    result: Variables;
  };
  broadcast: {
    arguments: {
      command: string;
      terminals?: string[] | null;
      workspace?: string | null;
      timeout?: number | null;
      max_chars?: number;
      request_id?: string | null;
    };
    result: Broadcast;
  };
  create_sandbox: {
    arguments: {
      name: string;
      kind?: SandboxKind;
      writable?: string[] | null;
      readable?: string[] | null;
      network?: boolean;
      gpus?: boolean;
      host?: string | null;
      options?: string[] | null;
      argv?: string[] | null;
      ssh_options?: string[] | null;
      idle_minutes?: number | null;
    };
    result: Sandbox;
  };
  configure_sandbox: {
    arguments: {
      name: string;
      writable?: string[] | null;
      readable?: string[] | null;
      network?: boolean | null;
      gpus?: boolean | null;
      host?: string | null;
      options?: string[] | null;
      argv?: string[] | null;
      ssh_options?: string[] | null;
      idle_minutes?: number | null;
    };
    result: Sandbox;
  };
  list_sandboxes: {
    arguments: Record<string, never>;
    result: Sandboxes;
  };
  test_sandbox: {
    arguments: {
      name: string;
      timeout?: number;
    };
    result: SandboxTrial;
  };
  list_ssh_hosts: {
    arguments: Record<string, never>;
    result: SshHosts;
  };
  reconnect_sandbox: {
    arguments: {
      name: string;
    };
    result: SandboxLogin;
  };
  remove_sandbox: {
    arguments: {
      name: string;
    };
    result: Sandboxes;
  };
  add_watch: {
    arguments: {
      pattern: string;
      terminal?: string | null;
      regex?: boolean;
      ignore_case?: boolean;
      workspace?: string | null;
      label?: string | null;
      capture?: string | number;
      route?: Route;
      enabled?: boolean;
    };
    result: Watch;
  };
  list_watches: {
    arguments: {
      terminal?: string | null;
      workspace?: string | null;
    };
    result: Watches;
  };
  configure_watch: {
    arguments: {
      watch: string;
      enabled?: boolean | null;
      pattern?: string | null;
      regex?: boolean | null;
      ignore_case?: boolean | null;
      label?: string | null;
      capture?: string | number | null;
      route?: Route | null;
    };
    result: Watch;
  };
  remove_watch: {
    arguments: {
      watch: string;
    };
    result: Watches;
  };
  list_alerts: {
    arguments: {
      terminal?: string | null;
    };
    result: Alerts;
  };
  dismiss_alerts: {
    arguments: {
      ids?: string[] | null;
      terminal?: string | null;
    };
    result: Alerts;
  };
  add_notifier: {
    arguments: {
      url: string;
      on?: NotificationKind[] | null;
      min_duration?: number;
      name?: string | null;
    };
    result: Notifier;
  };
  list_notifiers: {
    arguments: Record<string, never>;
    result: Notifiers;
  };
  test_notifier: {
    arguments: {
      name: string;
    };
    result: Notifier;
  };
  remove_notifier: {
    arguments: {
      name: string;
    };
    result: Notifiers;
  };
  ask_inspector: {
    arguments: {
      question: string;
      terminal?: string | null;
      command_id?: number | null;
      text?: string | null;
      earlier?: string[] | null;
    };
    result: Answer;
  };
  preview_question: {
    arguments: {
      question?: string;
      terminal?: string | null;
      command_id?: number | null;
      text?: string | null;
      earlier?: string[] | null;
    };
    result: Question;
  };
  export_terminal: {
    arguments: {
      terminal?: string | null;
      path?: string | null;
      format?: ExportFormat | null;
      cast_version?: number;
      overwrite?: boolean;
      keep_secrets?: boolean;
    };
    result: Exported;
  };
  import_terminal: {
    arguments: {
      path?: string | null;
      name?: string | null;
    };
    result: Imported;
  };
  review_import: {
    arguments: {
      terminal: string;
    };
    result: ImportReview;
  };
  accept_import: {
    arguments: {
      terminal: string;
    };
    result: Terminal;
  };
  read_recording: {
    arguments: {
      terminal?: string | null;
      command_id?: number | null;
      offset?: number;
      max_bytes?: number;
    };
    result: Recording;
  };
  create_token: {
    arguments: {
      name: string;
      sandbox?: string | null;
    };
    result: NewToken;
  };
  list_tokens: {
    arguments: Record<string, never>;
    result: AgentTokens;
  };
  revoke_token: {
    arguments: {
      name: string;
    };
    result: AgentTokens;
  };
  identify_token: {
    arguments: {
      secret: string;
    };
    result: AgentToken;
  };
  note_session: {
    arguments: {
      session: string;
      ended?: boolean;
    };
    result: AgentSession;
  };
  redact_output: {
    arguments: {
      terminal?: string;
      text?: string | null;
      variable?: string | null;
    };
    result: Redacted;
  };
  health_report: {
    arguments: Record<string, never>;
    result: Health;
  };
}

export const ROUTES = {
  run_command: ['POST', '/terminals/{terminal}/run'],
  send_input: ['POST', '/terminals/{terminal}/input'],
  wait_for_output: ['POST', '/terminals/{terminal}/wait'],
  start_command: ['POST', '/start'],
  wait_for_jobs: ['POST', '/wait'],
  read_output: ['GET', '/terminals/{terminal}/output'],
  read_screen: ['GET', '/terminals/{terminal}/screen'],
  search_output: ['GET', '/search'],
  list_commands: ['GET', '/commands'],
  read_metrics: ['GET', '/terminals/{terminal}/metrics'],
  plot_metrics: ['GET', '/plot'],
  create_terminal: ['POST', '/terminals'],
  copy_terminal: ['POST', '/terminals/{terminal}/copy'],
  list_terminals: ['GET', '/terminals'],
  terminal_status: ['GET', '/terminals/{terminal}'],
  list_jobs: ['GET', '/jobs'],
  configure_job: ['PATCH', '/jobs/{command_id}'],
  configure_terminal: ['PATCH', '/terminals/{terminal}'],
  send_signal: ['POST', '/terminals/{terminal}/signal'],
  enter_shell: ['POST', '/terminals/{terminal}/enter'],
  hand_over_shell: ['POST', '/terminals/{terminal}/hand-over'],
  resize_terminal: ['POST', '/terminals/{terminal}/resize'],
  kill_terminal: ['POST', '/terminals/{terminal}/kill'],
  restart_terminal: ['POST', '/terminals/{terminal}/restart'],
  delete_terminal: ['DELETE', '/terminals/{terminal}'],
  add_checkpoint: ['POST', '/terminals/{terminal}/checkpoints'],
  list_checkpoints: ['GET', '/checkpoints'],
  remove_checkpoint: ['DELETE', '/checkpoints/{checkpoint}'],
  diff_checkpoints: ['GET', '/terminals/{terminal}/diff'],
  restore_checkpoint: ['POST', '/terminals/{terminal}/restore'],
  list_events: ['GET', '/events'],
  post_event: ['POST', '/events'],
  open_pane: ['POST', '/panes'],
  list_panes: ['GET', '/panes'],
  arrange_panes: ['PATCH', '/panes'],
  focus_pane: ['POST', '/panes/{pane}/focus'],
  close_pane: ['DELETE', '/panes/{pane}'],
  follow_rename: ['POST', '/renames'],
  save_layout: ['POST', '/layouts'],
  load_layout: ['POST', '/layouts/{name}/load'],
  list_layouts: ['GET', '/layouts'],
  remove_layout: ['DELETE', '/layouts/{name}'],
  web_url: ['GET', '/terminals/{terminal}/url'],
  create_workspace: ['POST', '/workspaces'],
  list_workspaces: ['GET', '/workspaces'],
  workspace_status: ['GET', '/workspaces/{name}'],
  configure_workspace: ['PATCH', '/workspaces/{name}'],
  apply_workspace: ['POST', '/workspaces/{name}/apply'],
  remove_workspace: ['DELETE', '/workspaces/{name}'],
  preview_variables: ['POST', '/variables/preview'],
  broadcast: ['POST', '/broadcast'],
  create_sandbox: ['POST', '/sandboxes'],
  configure_sandbox: ['PATCH', '/sandboxes/{name}'],
  list_sandboxes: ['GET', '/sandboxes'],
  test_sandbox: ['POST', '/sandboxes/{name}/test'],
  list_ssh_hosts: ['GET', '/ssh-hosts'],
  reconnect_sandbox: ['POST', '/sandboxes/{name}/reconnect'],
  remove_sandbox: ['DELETE', '/sandboxes/{name}'],
  add_watch: ['POST', '/watches'],
  list_watches: ['GET', '/watches'],
  configure_watch: ['PATCH', '/watches/{watch}'],
  remove_watch: ['DELETE', '/watches/{watch}'],
  list_alerts: ['GET', '/alerts'],
  dismiss_alerts: ['POST', '/alerts/dismiss'],
  add_notifier: ['POST', '/notifiers'],
  list_notifiers: ['GET', '/notifiers'],
  test_notifier: ['POST', '/notifiers/{name}/test'],
  remove_notifier: ['DELETE', '/notifiers/{name}'],
  ask_inspector: ['POST', '/inspector'],
  preview_question: ['POST', '/inspector/preview'],
  export_terminal: ['GET', '/terminals/{terminal}/export'],
  import_terminal: ['POST', '/import'],
  review_import: ['GET', '/terminals/{terminal}/review'],
  accept_import: ['POST', '/terminals/{terminal}/accept'],
  read_recording: ['GET', '/terminals/{terminal}/recording'],
  create_token: ['POST', '/tokens'],
  list_tokens: ['GET', '/tokens'],
  revoke_token: ['DELETE', '/tokens/{name}'],
  identify_token: ['POST', '/identify-token'],
  note_session: ['POST', '/note-session'],
  redact_output: ['POST', '/terminals/{terminal}/redact'],
  health_report: ['GET', '/health'],
} as const;
