"""Holds each folder to the layers and libraries that it may use."""

import re
import unittest
from collections import Counter
from pathlib import Path

from harness import REPOSITORY

# What a folder may include, besides the standard library and its own headers.
MAY_USE = {
    "lib/model": {"llvm-containers"},
    "lib/gpu": set(),
    "lib/support": {"llvm-containers"},
    "lib/frontend": {"llvm-containers", "llvm-ir", "clang", "model", "support"},
    "lib/solver": {"llvm-containers", "llvm-ir", "z3", "model"},
    "lib/analysis": {"llvm-containers", "llvm-ir", "solver", "model", "gpu"},
    "checks": {"llvm-containers", "model", "gpu"},
    "lib/report": {"llvm-containers", "model", "gpu"},
    "lib/driver": {"llvm-containers", "llvm-ir", "clang"}
    | {"model", "gpu", "support", "frontend", "analysis", "checks", "report"},
    "tools/cudalint": {"llvm-containers", "model", "driver", "report", "server"},
    "lib/server": {"llvm-containers", "model", "support", "frontend", "driver", "report"},
}
# The same for the folders of lib/analysis. The files at its top may use them all.
STAGES = {
    "link": set(),
    "host": {"link"},
    "ordering": set(),
    "facts": set(),
    "symbolic": {"facts"},
    "execute": {"facts"},
    "timing": {"facts", "execute"},
    "scenarios": {"link", "facts", "symbolic", "execute"},
    "detect": {"link", "facts", "symbolic", "execute", "ordering", "timing", "scenarios"},
    "prove": {"link", "facts", "symbolic", "execute", "scenarios"},
    "triage": {"link", "facts", "symbolic", "scenarios", "detect"},
}
LAYERS = {Path(folder).name for folder in MAY_USE}
BUILT_IN_HEADERS = REPOSITORY / "lib/frontend/headers/include"
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
CLASS = re.compile(r"^(?:struct|class) (\w+(?:::\w+)*)[^;\n]*\{", re.MULTILINE)


def provider_of(header: str) -> str | None:
    """None for the standard library and for a header beside its includer."""
    top = header.partition("/")[0]
    if top == "lib":
        return provider_of(header.removeprefix("lib/"))
    if top == "llvm":
        return "llvm-containers" if header.startswith(("llvm/ADT/", "llvm/Support/")) else "llvm-ir"
    if top.startswith("z3"):
        return "z3"
    return top if top in {*LAYERS, "clang", "tools", "test", ".."} else None


def sources_in(folder: str) -> list[Path]:
    files = (REPOSITORY / folder).rglob("*")
    return sorted(f for f in files if f.suffix in (".h", ".cpp") and not f.is_relative_to(BUILT_IN_HEADERS))


class LayersTest(unittest.TestCase):
    def test_each_folder_includes_only_what_it_may_use(self):
        for folder, allowed in MAY_USE.items():
            with self.subTest(folder):
                self.assertTrue(sources_in(folder))
                breaches = [
                    f"{file.relative_to(REPOSITORY)} includes {header}"
                    for file in sources_in(folder)
                    for header in INCLUDE.findall(file.read_text(encoding="utf-8"))
                    if provider_of(header) not in {None, Path(folder).name, *allowed}
                ]
                self.assertFalse(breaches, "\n" + "\n".join(breaches))

    def test_each_stage_of_the_analysis_includes_only_earlier_ones(self):
        folders = {folder.name for folder in (REPOSITORY / "lib/analysis").iterdir() if folder.is_dir()}
        self.assertEqual(folders, set(STAGES))
        breaches = [
            f"{file.relative_to(REPOSITORY)} includes {header}"
            for stage, allowed in STAGES.items()
            for file in sources_in(f"lib/analysis/{stage}")
            for header in INCLUDE.findall(file.read_text(encoding="utf-8"))
            if provider_of(header) == "analysis" and header.split("/")[1] not in {stage, *allowed}
        ]
        self.assertFalse(breaches, "\n" + "\n".join(breaches))

    def test_no_two_headers_define_a_class_of_one_name(self):
        """The linker would silently give both the same inline members."""
        headers = [file for folder in MAY_USE for file in sources_in(folder) if file.suffix == ".h"]
        names = Counter(name for file in headers for name in CLASS.findall(file.read_text(encoding="utf-8")))
        self.assertIn("Finding", names)
        self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_every_library_has_a_rule(self):
        folders = {f"lib/{folder.name}" for folder in (REPOSITORY / "lib").iterdir() if folder.is_dir()}
        self.assertLessEqual(folders, set(MAY_USE))

    def test_headers_are_traced_to_their_providers(self):
        providers = {
            "vector": None,
            "sys/wait.h": None,
            "llvm/ADT/ArrayRef.h": "llvm-containers",
            "llvm/IR/Module.h": "llvm-ir",
            "clang/AST/Decl.h": "clang",
            "z3++.h": "z3",
            "analysis/Budget.h": "analysis",
            "lib/analysis/Budget.h": "analysis",
            "../analysis/Budget.h": "..",
        }
        self.assertEqual({header: provider_of(header) for header in providers}, providers)
