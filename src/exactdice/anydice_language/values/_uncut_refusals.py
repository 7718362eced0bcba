"""The refusal of what has no exact form on dice that explode without end."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactdice.dice import Distribution, Unbounded
from exactdice.errors import InputError


@contextmanager
def exactly(*dice: Distribution | None) -> Iterator[None]:
    """Put in AnyDice's terms the engine's refusal of an operation on an unbounded die."""
    try:
        yield
    except (InputError, TypeError) as error:
        if any(isinstance(die, Unbounded) for die in dice) and not hasattr(error, "excerpt"):
            raise endless("this has no exact form on a die that explodes without end") from error
        raise


def endless(cause: str) -> InputError:
    remedy = "leave out cut=False, so that the explode depth applies, which changes the answer"
    return InputError(cause, remedy=remedy, option="cut")
