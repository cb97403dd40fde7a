"""Runs the harness's programs and reads their answers."""

import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pairs import BenchError, Pair
from results import Device, Result, Timing

ANSWER = re.compile(r"^harness: (\S+) (.*)$", re.MULTILINE)
SANITIZER_FINDING = re.compile(r"^=+ (?!COMPUTE-SANITIZER)(?:Error: |Warning: )?(\S.*)$", re.MULTILINE)
# Tells what Compute Sanitizer found from its own failures, and from the program's.
SANITIZER_STATUS = 86


class NoDevice(Exception):
    """There is no GPU to run on."""


@dataclass
class Run:
    #: None if the program was stopped at the time limit.
    status: int | None
    out: str
    err: str

    def answers(self, name: str) -> list[str]:
        return [value for key, value in ANSWER.findall(self.out) if key == name]

    def answer(self, name: str) -> str:
        if answers := self.answers(name):
            return answers[-1]
        raise BenchError(self.err.strip() or f"the program {self.ending}")

    def timing(self, name: str, useful_bytes: str, device_bytes: str) -> Timing:
        sizes = int(self.answer(useful_bytes)), int(self.answer(device_bytes))
        return Timing([float(ms) for ms in self.answers(name)], *sizes)

    @property
    def ending(self) -> str:
        if self.status is None:
            return "ran past the time limit"
        if self.status < 0:
            return f"crashed ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"


def run(command: list[str | Path], limit_s: float) -> Run:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=limit_s)
    except subprocess.TimeoutExpired as late:
        return Run(None, (late.stdout or b"").decode(errors="replace"), "")
    return Run(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


@dataclass
class Bench:
    seed: int
    limit_s: float
    sanitizer: Path | None

    def probe(self, program: Path) -> Device:
        done = run([program], self.limit_s)
        if reasons := done.answers("absent"):
            raise NoDevice(reasons[0])
        copy = done.timing("copy-ms", "copy-bytes", "copy-bytes")
        name, arch, cuda, l2_bytes = map(done.answer, ("name", "arch", "cuda", "l2-bytes"))
        return Device(name, arch, cuda, int(l2_bytes), copy.gb_per_s)

    def measure(self, pair: Pair, program: Path) -> Result:
        result = Result(pair)
        try:
            self._check(result, program)
            if pair.sanitizer:
                self._sanitize(result, program)
            if not (pair.bug or result.before.faults or result.after.faults):
                self._time(result, program)
        except BenchError as error:
            result.error = str(error)
        return result

    def _arguments(self, pair: Pair, action: str, guards: str = "guarded") -> list[str]:
        return [action, str(self.seed), str(pair.size), guards]

    def _check(self, result: Result, program: Path) -> None:
        for name, side in (("before", result.before), ("after", result.after)):
            done = run([program, *self._arguments(result.pair, name)], self.limit_s)
            if done.answers("launching") and not done.answers("launched"):
                side.faults.append(done.ending)
            elif fault := done.answer("fault"):
                side.faults.append(fault)

    def _sanitize(self, result: Result, program: Path) -> None:
        if not self.sanitizer:
            result.remark = "compute-sanitizer was not found"
            return
        tool = result.pair.sanitizer
        options = [f"--tool={tool}", f"--error-exitcode={SANITIZER_STATUS}", "--print-limit=1"]
        for name, side in (("before", result.before), ("after", result.after)):
            arguments = self._arguments(result.pair, name, "unguarded")
            done = run([self.sanitizer, *options, program, *arguments], self.limit_s)
            findings = SANITIZER_FINDING.findall(done.out)
            if not done.answers("launching") or done.status not in (0, SANITIZER_STATUS):
                result.remark = f"{tool} could not judge the {name}: {(findings or [done.ending])[0]}"
            elif done.status == SANITIZER_STATUS:
                what = (findings or ["an error"])[0].partition(" at ")[0]
                side.faults.append(f"{tool}: {what}")

    def _time(self, result: Result, program: Path) -> None:
        done = run([program, *self._arguments(result.pair, "time")], self.limit_s)
        for name, side in (("before", result.before), ("after", result.after)):
            side.timing = done.timing(f"{name}-ms", f"{name}-useful-bytes", f"{name}-device-bytes")
