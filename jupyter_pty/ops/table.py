"""Every operation, with its route, its subcommand and its effect."""

from jupyter_pty.ops import (
    checkpoints,
    commands,
    events,
    health,
    inspector,
    jobs,
    metrics,
    notifiers,
    panes,
    reading,
    sandboxes,
    searching,
    sessions,
    starting,
    terminals,
    tokens,
    transfer,
    watches,
    workspaces,
)
from jupyter_pty.ops.operation import Operation

_ONE = "/terminals/{terminal}"
_WORKSPACE = "/workspaces/{name}"

_TABLE = (
    Operation(commands.run_command, "POST", f"{_ONE}/run", "run", "execute", listed=True),
    Operation(commands.send_input, "POST", f"{_ONE}/input", "send", "execute", listed=True),
    Operation(commands.wait_for_output, "POST", f"{_ONE}/wait", "wait", "read", listed=True),
    Operation(starting.start_command, "POST", "/start", "start", "execute"),
    Operation(starting.wait_for_jobs, "POST", "/wait", "wait-jobs", "read", listed=True),
    Operation(reading.read_output, "GET", f"{_ONE}/output", "read", "read", listed=True),
    Operation(reading.read_screen, "GET", f"{_ONE}/screen", "screen", "read", listed=True),
    Operation(searching.search_output, "GET", "/search", "search", "read", listed=True),
    Operation(searching.list_commands, "GET", "/commands", "history", "read", listed=True),
    Operation(metrics.read_metrics, "GET", f"{_ONE}/metrics", "metrics", "read"),
    Operation(metrics.plot_metrics, "GET", "/plot", "plot", "read", for_agents=False),
    Operation(terminals.create_terminal, "POST", "/terminals", "new", "execute", listed=True),
    Operation(starting.copy_terminal, "POST", f"{_ONE}/copy", "copy", "execute"),
    Operation(terminals.list_terminals, "GET", "/terminals", "list", "read", listed=True),
    Operation(terminals.terminal_status, "GET", _ONE, "status", "read"),
    Operation(jobs.list_jobs, "GET", "/jobs", "jobs", "read", listed=True),
    Operation(jobs.configure_job, "PATCH", "/jobs/{command_id}", "configure-job", "write"),
    # A variable can run code, so whatever sets one needs the right to execute.
    Operation(terminals.configure_terminal, "PATCH", _ONE, "configure", "execute"),
    Operation(commands.send_signal, "POST", f"{_ONE}/signal", "signal", "execute", listed=True),
    Operation(commands.enter_shell, "POST", f"{_ONE}/enter", "enter", "execute", for_agents=False),
    Operation(
        commands.hand_over_shell,
        "POST",
        f"{_ONE}/hand-over",
        "hand-over",
        "execute",
        for_agents=False,
    ),
    Operation(terminals.resize_terminal, "POST", f"{_ONE}/resize", "resize", "write"),
    Operation(terminals.kill_terminal, "POST", f"{_ONE}/kill", "kill", "execute", listed=True),
    Operation(terminals.restart_terminal, "POST", f"{_ONE}/restart", "restart", "execute"),
    Operation(terminals.delete_terminal, "DELETE", _ONE, "delete", "write"),
    Operation(checkpoints.add_checkpoint, "POST", f"{_ONE}/checkpoints", "checkpoint", "write"),
    Operation(checkpoints.list_checkpoints, "GET", "/checkpoints", "checkpoints", "read"),
    Operation(
        checkpoints.remove_checkpoint,
        "DELETE",
        "/checkpoints/{checkpoint}",
        "remove-checkpoint",
        "write",
    ),
    Operation(checkpoints.diff_checkpoints, "GET", f"{_ONE}/diff", "diff", "read"),
    Operation(checkpoints.restore_checkpoint, "POST", f"{_ONE}/restore", "restore", "execute"),
    Operation(events.list_events, "GET", "/events", "events", "read"),
    Operation(events.post_event, "POST", "/events", "post-event", "write"),
    Operation(panes.open_pane, "POST", "/panes", "open-pane", "write"),
    Operation(panes.list_panes, "GET", "/panes", "panes", "read"),
    Operation(panes.arrange_panes, "PATCH", "/panes", "arrange-panes", "write"),
    Operation(panes.focus_pane, "POST", "/panes/{pane}/focus", "focus-pane", "write"),
    Operation(panes.close_pane, "DELETE", "/panes/{pane}", "close-pane", "write"),
    Operation(panes.follow_rename, "POST", "/renames", "follow-rename", "write", for_agents=False),
    Operation(panes.save_layout, "POST", "/layouts", "save-layout", "write"),
    Operation(panes.load_layout, "POST", "/layouts/{name}/load", "load-layout", "execute"),
    Operation(panes.list_layouts, "GET", "/layouts", "layouts", "read"),
    Operation(panes.remove_layout, "DELETE", "/layouts/{name}", "remove-layout", "write"),
    Operation(panes.web_url, "GET", f"{_ONE}/url", "url", "read"),
    Operation(workspaces.create_workspace, "POST", "/workspaces", "new-workspace", "execute"),
    Operation(workspaces.list_workspaces, "GET", "/workspaces", "workspaces", "read"),
    Operation(workspaces.workspace_status, "GET", _WORKSPACE, "workspace", "read"),
    Operation(
        workspaces.configure_workspace, "PATCH", _WORKSPACE, "configure-workspace", "execute"
    ),
    Operation(workspaces.apply_workspace, "POST", f"{_WORKSPACE}/apply", "apply", "execute"),
    Operation(workspaces.remove_workspace, "DELETE", _WORKSPACE, "remove-workspace", "write"),
    Operation(
        workspaces.preview_variables,
        "POST",
        "/variables/preview",
        "preview-variables",
        "execute",
        for_agents=False,
    ),
    Operation(workspaces.broadcast, "POST", "/broadcast", "broadcast", "execute"),
    Operation(sandboxes.create_sandbox, "POST", "/sandboxes", "new-sandbox", "execute"),
    Operation(
        sandboxes.configure_sandbox,
        "PATCH",
        "/sandboxes/{name}",
        "configure-sandbox",
        "execute",
        for_agents=False,
    ),
    Operation(sandboxes.list_sandboxes, "GET", "/sandboxes", "sandboxes", "read"),
    Operation(sandboxes.test_sandbox, "POST", "/sandboxes/{name}/test", "test-sandbox", "execute"),
    Operation(sandboxes.list_ssh_hosts, "GET", "/ssh-hosts", "ssh-hosts", "read", for_agents=False),
    Operation(
        sandboxes.reconnect_sandbox,
        "POST",
        "/sandboxes/{name}/reconnect",
        "reconnect",
        "execute",
        for_agents=False,
    ),
    Operation(sandboxes.remove_sandbox, "DELETE", "/sandboxes/{name}", "remove-sandbox", "write"),
    Operation(watches.add_watch, "POST", "/watches", "watch", "write"),
    Operation(watches.list_watches, "GET", "/watches", "watches", "read"),
    Operation(watches.configure_watch, "PATCH", "/watches/{watch}", "configure-watch", "write"),
    Operation(watches.remove_watch, "DELETE", "/watches/{watch}", "remove-watch", "write"),
    Operation(watches.list_alerts, "GET", "/alerts", "alerts", "read", for_agents=False),
    Operation(
        watches.dismiss_alerts, "POST", "/alerts/dismiss", "dismiss", "write", for_agents=False
    ),
    Operation(
        notifiers.add_notifier, "POST", "/notifiers", "add-notifier", "execute", for_agents=False
    ),
    Operation(notifiers.list_notifiers, "GET", "/notifiers", "notifiers", "read", for_agents=False),
    Operation(
        notifiers.test_notifier,
        "POST",
        "/notifiers/{name}/test",
        "test-notifier",
        "execute",
        for_agents=False,
    ),
    Operation(
        notifiers.remove_notifier,
        "DELETE",
        "/notifiers/{name}",
        "remove-notifier",
        "write",
        for_agents=False,
    ),
    Operation(inspector.ask_inspector, "POST", "/inspector", "ask", "execute", for_agents=False),
    Operation(
        inspector.preview_question,
        "POST",
        "/inspector/preview",
        "preview-question",
        "read",
        for_agents=False,
    ),
    # Over MCP these two reach any file of the user's, as a command does.
    Operation(transfer.export_terminal, "GET", f"{_ONE}/export", "export", "execute"),
    Operation(transfer.import_terminal, "POST", "/import", "import", "execute"),
    Operation(transfer.review_import, "GET", f"{_ONE}/review", "review", "read"),
    Operation(
        transfer.accept_import, "POST", f"{_ONE}/accept", "accept", "execute", for_agents=False
    ),
    Operation(transfer.read_recording, "GET", f"{_ONE}/recording", "recording", "read"),
    Operation(tokens.create_token, "POST", "/tokens", "new-token", "execute", for_agents=False),
    Operation(tokens.list_tokens, "GET", "/tokens", "tokens", "read", for_agents=False),
    Operation(
        tokens.revoke_token, "DELETE", "/tokens/{name}", "revoke-token", "write", for_agents=False
    ),
    Operation(
        tokens.identify_token, "POST", "/identify-token", "identify-token", "read", for_agents=False
    ),
    Operation(
        sessions.note_session, "POST", "/note-session", "note-session", "write", for_agents=False
    ),
    Operation(reading.redact_output, "POST", f"{_ONE}/redact", "redact", "write"),
    Operation(health.health_report, "GET", "/health", "health", "read"),
)

OPERATIONS: dict[str, Operation] = {operation.name: operation for operation in _TABLE}

# These stream a file or an answer, so the interfaces treat them apart.
EXPORT, IMPORT = OPERATIONS["export_terminal"], OPERATIONS["import_terminal"]
ASK = OPERATIONS["ask_inspector"]
