"""On random kernels, cudalint agrees with brute force. $CUDALINT_SEEDS sets how many of each kind."""

import itertools
import os
from collections import Counter, defaultdict

from cli.random_kernels import Access, Event, costly_kernel, source_of, synchronising_kernel
from harness import ProjectTest

SEEDS = int(os.environ.get("CUDALINT_SEEDS", 300))
KERNELS_PER_FILE = 100


def is_inside(event):
    return event.element < event.access.array.length


def are_unordered(a, b):
    return a.block != b.block or (a.thread != b.thread and a.barriers_passed == b.barriers_passed)


def racing_accesses(events):
    """The pairs of accesses by which two threads meet at one element, with nothing to order them."""
    by_element: defaultdict[object, defaultdict[Access, list[Event]]] = defaultdict(lambda: defaultdict(list))
    for event in events:
        array = event.access.array
        owner = event.block if array.space == "shared" else None
        by_element[array, owner, event.element][event.access].append(event)
    pairs = set()
    for by_access in by_element.values():
        for a, b in itertools.combinations_with_replacement(by_access, 2):
            conflicts = a.op != b.op or a.op == "store"
            meetings = itertools.product(by_access[a], by_access[b])
            if conflicts and (a, b) not in pairs and any(itertools.starmap(are_unordered, meetings)):
                pairs.add((a, b))
    return pairs


def sectors(access, offsets):
    return len({offset // 32 for offset in offsets.values()})


def wavefronts(access, offsets):
    """The rule of docs/hardware.md."""
    size = access.array.bytes
    lanes_per_phase = min(32, 128 // size)
    if access.op == "load" and any(
        all(offsets.get(lane ^ partner, offset) == offset for lane, offset in offsets.items())
        for partner in (1, 2)
    ):
        lanes_per_phase *= 2
    phases: defaultdict[int, set[int]] = defaultdict(set)
    for lane, offset in offsets.items():
        phases[lane // lanes_per_phase].update(byte // 4 for byte in range(offset, offset + size))
    return sum(max(Counter(word % 32 for word in words).values()) for words in phases.values())


def mean_costs(events):
    """Sectors or wavefronts per request, by access."""
    requests: defaultdict[Access, defaultdict[object, dict[int, int]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for event in events:
        warp, lane = divmod(event.thread, 32)
        requests[event.access][event.block, warp, event.turn][lane] = event.element * event.access.array.bytes
    costs = {}
    for access, each in requests.items():
        cost = sectors if access.array.space == "global" else wavefronts
        costs[access] = sum(cost(access, offsets) for offsets in each.values()) / len(each)
    return costs


class PropertiesTest(ProjectTest):
    def linted(self, generate, checks):
        """Yields each kernel with its findings and its accesses."""
        for first in range(0, SEEDS, KERNELS_PER_FILE):
            kernels = [generate(seed) for seed in range(first, min(SEEDS, first + KERNELS_PER_FILE))]
            self.write("random.cu", "\n".join(source_of(kernels)))
            outcome = self.lint_json("random.cu", f"--select={checks}")
            findings, reports = outcome.findings, {report["name"]: report for report in outcome.kernels}
            for kernel in kernels:
                yield (
                    kernel,
                    [each for each in findings if each["kernel"] == kernel.name],
                    reports[kernel.name],
                )

    def explain(self, kernel, findings=()):
        lines = (self.root / "random.cu").read_text().split("\n")
        first = next(i for i, line in enumerate(lines) if f" {kernel.name}(" in line)
        last = next(i for i, line in enumerate(lines) if f" {kernel.name}<<<" in line)
        told = [f"{each['line']}: {each['message']} {each['details']}" for each in findings]
        return "\n".join(["", *(f"{i + 1:5} {lines[i]}" for i in range(first, last + 1)), *told])

    def test_races_and_overruns(self):
        kinds = Counter[str]()
        checks = "data-race,out-of-bounds,missing-bounds-check"
        for kernel, findings, report in self.linted(synchronising_kernel, checks):
            events = list(kernel.events())
            overruns = {event.access for event in events if not is_inside(event)}
            races = racing_accesses(filter(is_inside, events))
            kinds["overrun" if overruns else "race" if races else "clean"] += 1
            with self.subTest(kernel.name):
                why = self.explain(kernel, findings)
                self.assertEqual(report["status"], "analyzed", why)
                race_lines = {each["line"] for each in findings if each["check"] == "data-race"}
                overrun_lines = {each["line"] for each in findings if each["check"] != "data-race"}
                # One finding may stand for all the faulty accesses of an array.
                self.assert_names_some(overrun_lines, overruns, why)
                if not overruns:
                    self.assert_names_some(race_lines, set(itertools.chain(*races)), why)
        for kind in ("overrun", "race", "clean"):
            self.assertGreater(kinds[kind], SEEDS / 10, kinds)

    def assert_names_some(self, lines, faulty, why):
        self.assertLessEqual(lines, {access.line for access in faulty}, "a false alarm:" + why)
        named = {access.array.name for access in faulty if access.line in lines}
        self.assertEqual(named, {access.array.name for access in faulty}, "a miss:" + why)

    def test_sectors_and_wavefronts(self):
        for kernel, _, report in self.linted(costly_kernel, "bank-conflict"):
            with self.subTest(kernel.name):
                figures = {each["line"]: each["per_request"] for each in report["accesses"]}
                for access, cost in mean_costs(kernel.events()).items():
                    self.assertAlmostEqual(
                        figures.get(access.line) or 0,
                        cost,
                        delta=0.01,
                        msg=f"line {access.line}:{self.explain(kernel)}",
                    )
