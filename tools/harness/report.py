"""Shows results as Markdown tables and as JSON."""

import json
from collections import Counter
from dataclasses import asdict

from results import Device, Result, Side, Timing

TIMED_HEADINGS = ["Pair", "Before, ms", "After, ms", "Speed-up", "GB/s", "Of copy", "Verdict"]


def table(headings: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    lines = [headings, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def milliseconds(timing: Timing) -> str:
    return f"{timing.median_ms:.3f} ({timing.spread:.0%})"


def timed_row(result: Result, before: Timing, after: Timing, device: Device) -> list[str]:
    return [
        result.pair.name,
        milliseconds(before),
        milliseconds(after),
        f"{result.speedup:.2f}x",
        f"{before.gb_per_s:.0f} > {after.gb_per_s:.0f}",
        f"{after.gb_per_s / device.copy_gb_per_s:.0%}",
        result.verdict,
    ]


def as_text(device: Device, seed: int, results: list[Result]) -> str:
    timed, others, remarks = [], [], []
    for result in results:
        if result.before.timing and result.after.timing:
            timed.append(timed_row(result, result.before.timing, result.after.timing, device))
            remarks += [f"{result.pair.name}: {result.remark}"] if result.remark else []
        else:
            others.append([result.pair.name, result.verdict, " ".join(result.evidence.split())])
    counts = Counter(result.verdict for result in results)
    parts = [
        f"{device.name} ({device.arch}, {device.l2_bytes >> 20} MiB of L2), CUDA {device.cuda}, "
        f"copy rate {device.copy_gb_per_s:.0f} GB/s, seed {seed}",
        table(TIMED_HEADINGS, timed) if timed else "",
        table(["Pair", "Verdict", "Evidence"], others) if others else "",
        *remarks,
        ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()),
    ]
    return "\n\n".join(filter(None, parts))


def side_as_json(side: Side) -> dict[str, object]:
    if not side.timing:
        return {"faults": side.faults}
    figures = {name: getattr(side.timing, name) for name in ("median_ms", "spread", "gb_per_s")}
    return {"faults": side.faults, **figures, **asdict(side.timing)}


def as_json(device: Device, seed: int, results: list[Result]) -> str:
    pairs = [
        {
            "name": result.pair.name,
            "verdict": result.verdict.lower(),
            "evidence": result.evidence,
            "promised_gain": result.pair.gain or None,
            "speedup": result.speedup,
            "before": side_as_json(result.before),
            "after": side_as_json(result.after),
        }
        for result in results
    ]
    return json.dumps({"version": 1, "device": asdict(device), "seed": seed, "pairs": pairs}, indent=2) + "\n"
