"""Writes docs/checks/NAME.md and the tables of docs/checks.md and docs/triage.md from cudalint's output."""

import argparse
import subprocess
import sys
from pathlib import Path

TABLE_MARK = "<!-- ./dev docs writes what follows. -->\n"


def ask(cudalint: Path, *options: str) -> str:
    return subprocess.run([cudalint, *options], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read(path: Path) -> str | None:
    return path.read_text(encoding="utf-8") if path.exists() else None


def with_table(page: Path, rows: list[str]) -> str:
    return (read(page) or "").partition(TABLE_MARK)[0] + TABLE_MARK + "\n" + "\n".join(rows) + "\n"


def rule_rows(cudalint: Path) -> list[str]:
    rules = (
        line.replace("|", r"\|").split(maxsplit=1) for line in ask(cudalint, "--list-rules").splitlines()
    )
    return [
        "| Rule | What it lets pass, and why |",
        "|---|---|",
        *(f"| `{name}` | {why} |" for name, why in rules),
    ]


def wanted_pages(cudalint: Path, docs: Path) -> dict[Path, str]:
    pages = {}
    rows = ["| Check | Group | Finds |", "|---|---|---|"]
    for line in ask(cudalint, "--list-checks").splitlines():
        name, group, summary = line.split(maxsplit=2)
        pages[docs / "checks" / f"{name}.md"] = ask(cudalint, "--explain", name)
        cell = summary.replace("|", r"\|")
        rows.append(f"| [`{name}`](checks/{name}.md) | {group} | {cell} |")
    pages[docs / "checks.md"] = with_table(docs / "checks.md", rows)
    pages[docs / "triage.md"] = with_table(docs / "triage.md", rule_rows(cudalint))
    return pages


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cudalint", type=Path)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if a page is out of date")
    options = parser.parse_args()

    pages = wanted_pages(options.cudalint.absolute(), options.docs)
    present = (options.docs / "checks").glob("*.md")
    stale = sorted(path for path in {*pages, *present} if read(path) != pages.get(path))
    for path in stale:
        if options.check:
            print(f"{path} is out of date; run ./dev docs")
        elif path in pages:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(pages[path], encoding="utf-8")
            print(f"wrote {path}")
        else:
            path.unlink()
            print(f"removed {path}")
    return 1 if stale and options.check else 0


if __name__ == "__main__":
    sys.exit(main())
