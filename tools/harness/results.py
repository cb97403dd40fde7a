"""What was measured, and the verdict that follows from it."""

import statistics
from dataclasses import dataclass, field
from enum import StrEnum

from pairs import Pair


@dataclass
class Timing:
    runs_ms: list[float]
    useful_bytes: int
    device_bytes: int

    @property
    def median_ms(self) -> float:
        return statistics.median(self.runs_ms)

    @property
    def spread(self) -> float:
        """The interquartile range, as a share of the median."""
        low, _, high = statistics.quantiles(self.runs_ms, n=4, method="inclusive")
        return (high - low) / self.median_ms

    @property
    def gb_per_s(self) -> float:
        return self.useful_bytes / self.median_ms / 1e6


@dataclass
class Device:
    name: str
    arch: str
    cuda: str
    l2_bytes: int
    copy_gb_per_s: float


@dataclass
class Side:
    faults: list[str] = field(default_factory=list)
    timing: Timing | None = None


class Verdict(StrEnum):
    FASTER = "faster"
    NO_PROMISE = "no promise"
    CONFIRMED = "confirmed"
    UNCONFIRMED = "unconfirmed"
    NOT_MEASURED = "not measured"
    GAIN_MISSING = "GAIN MISSING"
    AFTER_WRONG = "AFTER WRONG"
    BEFORE_WRONG = "BEFORE WRONG"
    ERROR = "ERROR"

    @property
    def fails(self) -> bool:
        return self in (Verdict.GAIN_MISSING, Verdict.AFTER_WRONG, Verdict.BEFORE_WRONG, Verdict.ERROR)


@dataclass
class Result:
    pair: Pair
    before: Side = field(default_factory=Side)
    after: Side = field(default_factory=Side)
    ran: bool = True
    error: str = ""
    remark: str = ""

    @property
    def speedup(self) -> float | None:
        if not (self.before.timing and self.after.timing):
            return None
        return self.before.timing.median_ms / self.after.timing.median_ms

    @property
    def verdict(self) -> Verdict:
        if not self.ran:
            return Verdict.NOT_MEASURED
        if self.error:
            return Verdict.ERROR
        if self.after.faults:
            return Verdict.AFTER_WRONG
        if self.pair.bug:
            return Verdict.CONFIRMED if self.before.faults else Verdict.UNCONFIRMED
        if self.before.faults:
            return Verdict.BEFORE_WRONG
        if not self.pair.gain:
            return Verdict.NO_PROMISE
        return Verdict.FASTER if (self.speedup or 0) >= self.pair.gain else Verdict.GAIN_MISSING

    @property
    def evidence(self) -> str:
        reasons = [self.error] if self.error else self.after.faults or self.before.faults
        return "; ".join(filter(None, [*reasons, self.remark]))
