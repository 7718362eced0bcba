"""`Estimate`: a simulated proportion, for a contest too large to solve."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from exactdice._progress import progress_bar
from exactdice.arithmetic import Interval, Record, brief, to_integer
from exactdice.errors import InputError
from exactdice.functions import refuse_if_guarded
from exactdice.kernels.finite import confidence_interval
from exactdice.rendering import magnitude, round_at, round_outward


class Estimate(Record):
    """So many successes in so many independent trials. It always prints with its interval.

    >>> from exactdice import Estimate
    >>> print(Estimate(1500, 2000))
    about 75.0% (99% confidence interval 72.4% to 77.5%, from 2,000 trials)
    """

    __slots__ = ("_successes", "_trials")

    def __init__(self, successes: int, trials: int) -> None:
        self._successes = to_integer(successes, "the number of successes", least=0)
        self._trials = to_integer(trials, "the number of trials", least=1)
        if self._successes > self._trials:
            raise InputError(
                f"{brief(successes)} successes cannot come from {brief(trials)} trials",
                remedy="give the successes first",
            )

    @classmethod
    def simulate(
        cls,
        trial: Callable[[Random], bool],
        trials: int,
        *,
        seed: int | None = None,
        progress: bool = False,
    ) -> "Estimate":
        """Count how often `trial(random)` is true. The same `seed` gives the same count.

        `random` is one `random.Random`, from which `trial` should take all its rolls.

        >>> six = Estimate.simulate(lambda random: random.randint(1, 6) == 6, 1000, seed=1)
        >>> "1/6" in six.interval
        True
        """
        refuse_if_guarded("Estimate.simulate")
        trials = to_integer(trials, "the number of trials", least=1)
        random = Random(None if seed is None else to_integer(seed, "the seed"))
        successes = 0
        with progress_bar(progress, "simulating", "trials", trials) as report:
            for done in range(1, trials + 1):
                result = trial(random)
                if result not in (True, False):
                    raise TypeError(f"a trial must return True or False, not {brief(result)}")
                successes += bool(result)
                report(done)
        return cls(successes, trials)

    @property
    def successes(self) -> int:
        """The number of trials that succeeded.

        >>> Estimate(6, 7).successes
        6
        """
        return self._successes

    @property
    def trials(self) -> int:
        """The number of trials.

        >>> Estimate(6, 7).trials
        7
        """
        return self._trials

    @property
    def interval(self) -> Interval:
        """The exact (Clopper-Pearson) 99% confidence interval for the chance of success.

        At least 99 simulations in 100 give an interval that holds the true chance.

        >>> "1/2" in Estimate(6, 7).interval, "1/2" in Estimate(600, 700).interval
        (True, False)
        """
        return confidence_interval(self._successes, self._trials)

    def __reduce__(self) -> tuple[type["Estimate"], tuple[int, int]]:
        return Estimate, (self._successes, self._trials)

    def __str__(self) -> str:
        interval = self.interval
        last = min(-1, magnitude(100 * interval.width))
        share = round_at(Fraction(self._successes, self._trials), last, percent=True)
        low = round_outward(interval.low, last, up=False, percent=True)
        high = round_outward(interval.high, last, up=True, percent=True)
        return (
            f"about {share.digits()} (99% confidence interval {low.digits()} to {high.digits()}, "
            f"from {self._trials:,} trial{'s' * (self._trials > 1)})"
        )

    def __repr__(self) -> str:
        try:
            return f"<Estimate: {self}>"
        except Exception:  # The interval of an enormous count can pass the limits.
            return f"Estimate({brief(self._successes)}, {brief(self._trials)})"
