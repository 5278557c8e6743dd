"""The time that a corpus covers, and the steps in which it is shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

MINUTE, HOUR, DAY = 60, 3600, 86_400
_STEPS = {
    **{n * MINUTE: "minute" if n == 1 else f"{n} minutes" for n in (1, 2, 5, 10, 30)},
    **{n * HOUR: "hour" if n == 1 else f"{n} hours" for n in (1, 3, 6)},
    DAY: "day",
    **{n * 7 * DAY: "week" if n == 1 else f"{n} weeks" for n in (1, 4, 13, 52)},
}
_MOST_STEPS = 150


@dataclass(frozen=True)
class Period:
    """In epoch seconds. The usual times leave out the earliest and latest few, often false."""

    first: int
    last: int
    usual_first: int
    usual_last: int
    gaps: list[list[int]] = field(default_factory=list)  # the start and end of each long silence

    @classmethod
    def of(cls, first: int, last: int, usual: Sequence[int], days: Iterable[int]) -> "Period":
        """`days` are those with posts. A silence is long if it is a quarter of the period."""
        whole = cls(first, last, usual[0], usual[1])
        shown = (day for day in sorted(days) if whole.start // DAY <= day <= whole.end // DAY)
        silences = ([(before + 1) * DAY, after * DAY] for before, after in pairwise(shown))
        shortest = max(3 * DAY, (whole.end - whole.start) / 4)
        return replace(whole, gaps=[gap for gap in silences if gap[1] - gap[0] >= shortest])

    @property
    def start(self) -> int:
        """The first time, unless it lies far before all the rest."""
        return self.first if self.usual_first - self.first <= self._reach else self.usual_first

    @property
    def end(self) -> int:
        return self.last if self.last - self.usual_last <= self._reach else self.usual_last

    @property
    def step(self) -> int:
        length = self.end - self.start - sum(end - start for start, end in self.gaps)
        fitting = (step for step in _STEPS if length / step <= _MOST_STEPS)
        return next(fitting, max(_STEPS))

    @property
    def step_name(self) -> str:
        return _STEPS[self.step]

    @property
    def _reach(self) -> int:
        return max(self.usual_last - self.usual_first, HOUR)
