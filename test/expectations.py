"""Lints CUDA files and compares the results with the comments in them.

Usage: expectations.py FILE.cu...    docs/development.md describes the comments.
"""

import itertools
import re
import shlex
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness import TOOLKIT, Json, check_names, run_cudalint

SKIPPED = 77  # CTest's SKIP_RETURN_CODE.

QUOTED = r'"(?:\\.|[^"\\])*"'
DIRECTIVE = re.compile(rf"//\s*(expect|quiet|status):((?:{QUOTED}|(?!//).)*)")
ITEM = re.compile(rf"\s*(?:(error|warning|advice)\s+)?([\w-]+)\s*({QUOTED})?\s*(?:,|$)")
COVERAGE = re.compile(r"^coverage .* at (.+):(\d+): (ran|missed|dead)$", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


class MalformedComment(Exception):
    pass


@dataclass(frozen=True, order=True)
class Place:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Pattern:
    place: Place
    check: str
    severity: str = ""
    fragment: str = ""

    def matches(self, place: Place, finding: Json) -> bool:
        return (
            (place, finding["check"]) == (self.place, self.check)
            and self.severity in ("", finding["severity"])
            and self.fragment in "\n".join(lines_of(finding))
        )

    def __str__(self) -> str:
        return " ".join(filter(None, [self.severity, self.check, self.fragment and f'"{self.fragment}"']))


@dataclass
class Expectations:
    expected: list[Pattern] = field(default_factory=list)
    forbidden: list[Pattern] = field(default_factory=list)
    statuses: dict[Place, str] = field(default_factory=dict)


def lines_of(finding: Json) -> list[str]:
    return list(filter(None, [finding["message"], *finding.get("details", []), finding.get("help")]))


def read_lines(file: Path) -> list[str]:
    return file.read_text(encoding="utf-8-sig", errors="replace").split("\n")


def parse_patterns(place: Place, text: str, checks: Collection[str]) -> Iterator[Pattern]:
    while True:
        item = ITEM.match(text)
        if not item:
            raise MalformedComment(f'{place}: wanted [SEVERITY] CHECK ["FRAGMENT"], not {text!r}')
        severity, check, quoted = item.groups(default="")
        if check not in checks:
            raise MalformedComment(f"{place}: there is no check '{check}'")
        yield Pattern(place, check, severity, re.sub(r"\\(.)", r"\1", quoted[1:-1]))
        if not (text := text[item.end() :]):
            return


def with_own_headers(file: Path) -> list[Path]:
    files = [file]
    for includer in files:
        for include in filter(None, map(INCLUDE.match, read_lines(includer))):
            header = (includer.parent / include[1]).resolve()
            if header.is_file() and header not in files:
                files.append(header)
    return files


def read_expectations(source: Path, checks: Collection[str]) -> Expectations:
    found = Expectations()
    for file in with_own_headers(source):
        for number, line in enumerate(read_lines(file), 1):
            place = Place(file, number)
            for kind, text in DIRECTIVE.findall(line):
                if kind == "expect":
                    found.expected += parse_patterns(place, text, checks)
                elif kind == "quiet":
                    found.forbidden += parse_patterns(place, text, checks)
                elif text.strip() in ("partial", "skipped"):
                    found.statuses[place] = text.strip()
                else:
                    raise MalformedComment(f"{place}: a status is partial or skipped, not {text.strip()!r}")
    return found


def place_of(row: Json, directory: Path) -> Place:
    return Place((directory / row["file"]).resolve(), row["line"])


def wrong_findings(wanted: Expectations, findings: list[Json], directory: Path) -> Iterator[str]:
    placed = [(place_of(finding, directory), finding) for finding in findings]
    for pattern in wanted.expected:
        if not any(pattern.matches(*each) for each in placed):
            yield f"{pattern.place}: missing: {pattern}"
    for place, finding in placed:
        text = f"{finding['severity']} {finding['check']}: " + "\n    ".join(lines_of(finding))
        if any(pattern.matches(place, finding) for pattern in wanted.forbidden):
            yield f"{place}: should be quiet: {text}"
        elif not any(pattern.matches(place, finding) for pattern in wanted.expected):
            yield f"{place}: unexpected: {text}"


def wrong_statuses(wanted: Expectations, kernels: list[Json], directory: Path) -> Iterator[str]:
    seen = set()
    for kernel in kernels:
        place, status = place_of(kernel, directory), kernel["status"]
        seen.add((place, status))
        if status not in ("analyzed", wanted.statuses.get(place)):
            yield f"{place}: '{kernel['name']}' is {status}: {kernel['reason']}"
    for place, status in wanted.statuses.items():
        if (place, status) not in seen:
            yield f"{place}: missing: a kernel that is {status}"


def unpinned(wanted: Expectations) -> Iterator[str]:
    for pattern in wanted.expected:
        if not pattern.severity:
            yield f"{pattern.place}: names no severity: {pattern}"


def idle_quiets(wanted: Expectations, dump: str, directory: Path) -> Iterator[str]:
    """A line that never ran is quiet whatever the check does, so it tests nothing."""
    has_run: dict[Place, bool] = {}
    for file, line, fate in COVERAGE.findall(dump):
        place = Place((directory / file).resolve(), int(line))
        has_run[place] = has_run.get(place, False) or fate == "ran"
    for place in sorted({pattern.place for pattern in wanted.forbidden}):
        if not has_run.get(place, True):
            yield f"{place}: is to be quiet, but never ran"


def opening_words(source: Path, key: str) -> list[str]:
    """The words after `// KEY:` in the comments that open the file."""
    opening = itertools.takewhile(lambda line: line.startswith("//") or not line.strip(), read_lines(source))
    comments = (re.match(rf"//\s*{key}:(.*)", line) for line in opening)
    return [word for comment in comments if comment for word in shlex.split(comment[1])]


def command_lines(source: Path) -> list[list[str]]:
    """One for each set of CUDA declarations that the file is to be linted with."""
    args = opening_words(source, "args")
    given = {word.partition("=")[0] for word in args}
    if "--select" not in given:
        args = ["--select", source.name.partition(".")[0], *args]
    needs = opening_words(source, "needs")
    if needs not in ([], ["toolkit"]):
        raise MalformedComment(f"{source}: a file can need 'toolkit' and nothing else")
    if "--cuda-path" in given:
        return [[source.name, *args]]
    toolkits = ([] if needs else ["none"]) + ([str(TOOLKIT)] if TOOLKIT else [])
    return [[source.name, "--cuda-path", toolkit, *args] for toolkit in toolkits]


def passes(source: Path, args: list[str], wanted: Expectations) -> bool:
    outcome = run_cudalint("--format=json", "--dump=coverage", *args, cwd=source.parent)
    if outcome.status in (0, 1):
        problems = [
            *wrong_findings(wanted, outcome.findings, source.parent),
            *wrong_statuses(wanted, outcome.kernels, source.parent),
            *unpinned(wanted),
            *idle_quiets(wanted, outcome.err, source.parent),
        ]
    else:
        problems = [f"{source}: cudalint exited with {outcome.status}"]
    if problems:
        print(f"cudalint {shlex.join(args)}", *problems, COVERAGE.sub("", outcome.err).strip(), sep="\n")
    return not problems


def main(names: list[str]) -> int:
    if not names:
        sys.exit(__doc__)
    checks = check_names()
    verdicts = []
    for source in (Path(name).resolve() for name in names):
        try:
            wanted = read_expectations(source, checks)
            verdicts += [passes(source, args, wanted) for args in command_lines(source)]
        except (MalformedComment, OSError) as error:
            print(error)
            verdicts.append(False)
    if not verdicts:
        print("skipped: needs a CUDA toolkit")
        return SKIPPED
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
