"""`Prompts`: a console that answers `input`, and keeps no output."""

from collections.abc import Iterable
from typing import Any

from exactdice.simulations.abstractions import Cause, Provenance, Unknown
from exactdice.simulations.core import current


class Replies:
    """The answers, which are taken only as they are asked for, since they may come from a pipe."""

    def __init__(self, answers: Iterable[object] = ()) -> None:
        self._waiting, self._taken = iter(answers), list[str]()

    def at(self, place: int) -> str | None:
        if place == len(self._taken):
            self._taken += [str(x) for x in [next(self._waiting, None)] if x is not None]
        return self._taken[place] if place < len(self._taken) else None


class Prompts:
    def __init__(self, replies: Replies) -> None:
        self._replies, self._used = replies, 0

    def write(self, text: object) -> None:
        pass

    def skip_output(self) -> None:
        pass

    def position(self) -> Any:
        return self._used

    def go_back(self, position: Any) -> None:
        self._used = position

    def read(self, prompt: object) -> object:
        run = current()
        if not run.searching:
            reason, remedy = "a trial asks for input", "Ask before the loop of trials"
            return Unknown(Cause(reason, remedy, run.place(), Provenance.INPUT))
        self.write(prompt if type(prompt) is str else "")
        reply = self._replies.at(self._used)
        self.write(f"{reply or ''}\n")
        if reply is not None:
            self._used += 1
            return reply
        asked = repr(prompt.strip()) if type(prompt) is str and prompt.strip() else "for input"
        reason = f"the script asks {asked}, and no answer is given"
        remedy = "Give each answer with --input TEXT, or in Python with input=[...]"
        return Unknown(Cause(reason, remedy, run.place(), Provenance.INPUT))
