"""Which nested shells a caller may use, and which it takes itself to be in.

A caller stays in one until it says `exit`. If the shell ends before that, what the caller sends is
still meant for it, and so is refused: were that done only once, the second of two calls would run.
"""

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import CommandRecord, Visit
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.steps import Step
from jupyter_pty.term.shell import recognition
from jupyter_pty.term.shell.stack import StackState

_MOST_KEPT = 100
_WAY_ON = (
    "So that nothing meant for it runs elsewhere, your commands are refused until you send `exit`, "
    "or the command that opened it."
)


class Visits:
    def __init__(self, terminal: HostedTerminal, caller: Caller) -> None:
        self._terminal, self._record = terminal, terminal.record
        self._sender = caller.sender

    def note(self, shell_id: int, first_command: int | None = None) -> None:
        """The caller has been shown the shell that this command opened, or uses it."""
        visit = next((each for each in self._own if each["shell"] == shell_id), None)
        if visit is None:
            self._add(shell_id, list(self._sender), first_command)
        elif visit["first_command"] is None and first_command is not None:
            visit.update({"caller": list(self._sender), "first_command": first_command})

    def expect_anyone(self, shell_id: int) -> None:
        """Whoever was told of a hand-over means the first command for that shell too."""
        self._add(shell_id, None, None)

    def forget(self, shell_id: int) -> None:
        self._remove([each for each in self._own if each["shell"] == shell_id])

    async def admit(self, text: str) -> str:
        """What to run for this command: `exit` from a shell that has ended must not end another."""
        if not (ended := self._ended):
            return text
        if recognition.only_leaves(text):
            self.forget(ended[-1]["shell"])
            return f"# {text.strip()}: that shell had ended"
        opener = await self._terminal.services.history.get_command(ended[0]["shell"])
        if opener is not None and opener.command.strip() == text.strip():
            self._remove(ended)
        self.refuse_if_ended()
        return text

    def refuse_if_ended(self) -> None:
        if ended := self._ended:
            raise PtyError(
                "conflict",
                f"Nothing was run: the nested shell that command {ended[0]['shell']} opened in "
                f"{self._terminal.name!r} has ended. {_WAY_ON}",
            )

    def check_right(self) -> None:
        shell = self._terminal.commands.nested
        if shell is not None and not shell.is_handed_over and shell.opener != self._sender:
            raise self.not_yours()

    def not_yours(self) -> PtyError:
        name = self._terminal.name
        return PtyError(
            "busy",
            f"{name!r} is in a nested shell that someone else opened or has typed in. Use another "
            "terminal, unless the user hands this one over.",
            Step("Hand it over", "hand_over_shell", {"terminal": name}),
        )

    def note_command(self, command: CommandRecord) -> None:
        if (shell := self._terminal.commands.nested) is not None:
            if recognition.leaves(command.command):
                self.forget(shell.command_id)
            else:
                self.note(shell.command_id, command.id)

    def note_input(self, *, leaves: bool) -> None:
        """A shell without hooks counts again if its prompt is shown after all."""
        commands = self._terminal.commands
        if leaves and commands.current is not None:
            self.forget(commands.current.id)
        elif leaves and commands.nested is not None:
            self.forget(commands.nested.command_id)

    def notice(self, command: CommandRecord | None) -> str | None:
        """Tell the caller what this command has changed about where the next one runs."""
        if self._ended:
            return f"The nested shell has ended. {_WAY_ON}"
        shell = self._terminal.commands.nested
        if command is None:
            return None
        if command.id == self._state.left_during:
            back = f"the nested shell of {shell.login}" if shell else "its own shell"
            return f"Left the nested shell of {command.login}. The terminal is back in {back}."
        firsts = [each["first_command"] for each in self._own]
        if shell is not None and command.id in (shell.command_id, *firsts[-1:]):
            if shell.opener == self._sender and not shell.is_handed_over:
                self.note(shell.command_id, command.id)
            whose = ", which was handed over" * shell.is_handed_over
            return (
                f"Entered a nested {shell.session.dialect} as {shell.login}{whose}. "
                "Commands run there until `exit`."
            )
        return None

    @property
    def _state(self) -> StackState:
        live = self._terminal.live
        return live.shell.state.nested if live and live.shell else StackState()

    @property
    def _own(self) -> list[Visit]:
        callers = [list(self._sender)] + [None] * (self._sender[0] != "person")
        return [each for each in self._record.visits if each["caller"] in callers]

    @property
    def _ended(self) -> list[Visit]:
        if not self._record.visits:
            return []
        current = self._terminal.commands.current
        alive = [current and current.id, *(each.command_id for each in self._state.shells)]
        return [each for each in self._own if each["shell"] not in alive]

    def _add(self, shell_id: int, caller: list[str | None] | None, first: int | None) -> None:
        visit = Visit(caller=caller, shell=shell_id, first_command=first)
        self._record.visits = [*self._record.visits, visit][-_MOST_KEPT:]
        self._terminal.save()

    def _remove(self, visits: list[Visit]) -> None:
        if visits:
            self._record.visits = [each for each in self._record.visits if each not in visits]
            self._terminal.save()
