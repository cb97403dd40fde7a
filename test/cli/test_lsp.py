"""The language server, message by message and through Neovim and Emacs."""

import json
import os
import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from cli.lsp_client import Client
from cli.programs import BROKEN, CLEAN, CONFLICT_LINE, CONFLICTED, ENDLESS, RACY
from harness import CUDALINT, REPOSITORY, ProjectTest, children_of, wait_until

WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
VERSIONED = {"workspaceEdit": {"documentChanges": True}}
KINDS = {"codeActionKind": {"valueSet": ["quickfix", "source"]}}
LITERALS = {"textDocument": {"codeAction": {"codeActionLiteralSupport": KINDS}}}
PADDED = CONFLICTED.replace("[32][32]", "[32][32 + 1]")


def edited(text, edits):
    def offset(position):
        before = "".join(text.splitlines(keepends=True)[: position["line"]])
        return len(before.encode("utf-16-le")) + 2 * position["character"]

    units = text.encode("utf-16-le")
    for edit in reversed(edits):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


class ServerTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write(".cudalint.yaml", "select: data-race, bank-conflict")
        self.file = self.write("a ü.cu", CLEAN)
        self.connect({"workspace": {"applyEdit": True, **VERSIONED}, **LITERALS})

    def connect(self, capabilities):
        self.client = Client(self.root)
        self.addCleanup(self.client.close)
        return self.client.request("initialize", {"capabilities": capabilities})["result"]["capabilities"]

    def ask(self, method, **params):
        return self.client.request(
            f"textDocument/{method}", {"textDocument": {"uri": self.file.as_uri()}, **params}
        )

    def test_diagnostics_follow_the_unsaved_text(self):
        self.client.open(self.file, RACY)
        [diagnostic] = self.client.published(self.file)["diagnostics"]
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), ("data-race", 1))
        self.assertIn("launched here", json.dumps(diagnostic["relatedInformation"]))
        self.client.change(self.file, CONFLICTED, 2)
        self.assertEqual(self.client.codes(self.file), ["bank-conflict"])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.file.as_uri()}})
        self.assertEqual(self.client.codes(self.file), [])

    def test_results_and_requests_for_older_text_are_dropped(self):
        self.client.open(self.file, ENDLESS + RACY)
        place = {"textDocument": {"uri": self.file.as_uri()}, "position": WHOLE["start"]}
        self.client.notify("textDocument/hover", place, id="old")
        self.client.change(self.file, CONFLICTED, 2)
        self.assertEqual(self.client.wait_for(lambda _: True)["error"]["code"], -32801)
        self.assertEqual(self.client.published(self.file)["version"], 2)

    def test_positions_count_utf16_and_hover_tells_the_cost(self):
        text = CONFLICTED.replace("  out[", "  /*😀é*/ out[").replace("\n", "\r\n")
        self.client.open(self.file, text)
        [diagnostic] = self.client.published(self.file)["diagnostics"]
        marked = edited(text, [{"range": diagnostic["range"], "newText": "HERE"}])
        self.assertTrue(marked.splitlines()[CONFLICT_LINE - 1].endswith("] = HERE;"))
        hover = self.ask("hover", position=diagnostic["range"]["start"])["result"]
        self.assertIn("32 wavefronts per request; ideal 1", hover["contents"]["value"])
        self.assertIsNone(self.ask("hover", position={"line": 3, "character": 0})["result"])

    def test_each_action_removes_the_finding(self):
        text = "\ufeff" + CONFLICTED.replace("{\n  __shared__", "{ /*😀*/ __shared__").replace("\n", "\r\n")
        self.client.open(self.file, text)
        fix, suppress, _ = self.ask("codeAction", range=WHOLE, context={})["result"]
        [fix_all] = self.ask("codeAction", range=WHOLE, context={"only": ["source.fixAll"]})["result"]
        results = []
        for version, action in enumerate((fix, fix_all, suppress), start=2):
            [change] = action["edit"]["documentChanges"]
            self.assertEqual(change["textDocument"]["version"], 1)
            results.append(edited(text, change["edits"]))
            self.client.change(self.file, results[-1], version)
            self.assertEqual(self.client.codes(self.file), [])
        self.assertEqual(results[:2], [text.replace("[32][32]", "[32][32 + 1]")] * 2)

    def test_an_unsaved_header_gets_its_includers_launch(self):
        kernel, _, launch = RACY.partition("\n\n")
        header = self.write("add.cuh", "")
        self.write("main.cu", f'#include "add.cuh"\n{launch}')
        self.client.open(header, kernel)
        [diagnostic] = self.client.published(header)["diagnostics"]
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), ("data-race", 1))

    def test_a_headers_findings_stand_under_one_uri(self):
        header = self.write("real/k.cuh", RACY)
        (self.root / "link").symlink_to("real")
        self.client.open(self.file, '#include "real/k.cuh"')
        self.assertEqual(self.client.codes(header), ["data-race"])
        self.client.open(self.root / "link/k.cuh", RACY)
        self.assertEqual(self.client.codes(header), [])
        self.assertEqual(self.client.codes(self.root / "link/k.cuh"), ["data-race"])

    def test_a_changed_config_or_database_is_noticed_unasked(self):
        self.client.open(self.file, f"#ifdef SLOW\n{CONFLICTED}#endif\n{RACY}")
        self.assertEqual(self.client.codes(self.file), ["data-race"])
        entry = {"directory": str(self.root), "file": self.file.name, "command": "nvcc -DSLOW -c x.cu"}
        self.write("new.json", json.dumps([entry])).rename(self.root / "compile_commands.json")
        self.assertEqual(self.client.codes(self.file), ["bank-conflict", "data-race"])
        self.write("new.yaml", "selct: all").rename(self.root / ".cudalint.yaml")
        self.assertIn("unknown key 'selct'", self.client.published(self.file)["diagnostics"][0]["message"])

    def test_compile_errors_are_left_to_clangd(self):
        self.client.open(self.file, BROKEN + "int host() { return 1 }")
        [diagnostic] = self.client.published(self.file)["diagnostics"]
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), ("not-analyzed", 3))
        self.assertNotIn("undeclared", diagnostic["message"])
        hover = self.ask("hover", position=diagnostic["range"]["start"])["result"]
        self.assertIn("undeclared", hover["contents"]["value"])

    def test_half_typed_text_and_bad_messages_do_not_end_it(self):
        self.client.open(self.file, "")
        for version, length in enumerate(range(1, len(CONFLICTED), 23), start=2):
            self.client.change(self.file, CONFLICTED[:length], version)
            self.assertIn("result", self.ask("hover", position={"line": 1, "character": 9999}))
        for body in (b"", b"{", b"[]", b"7", b"\xff", b"[" * 100_000, b'{"id": 1}', b'{"method": 5}'):
            self.client.send_body(body)
        self.client.write(b"noise\r\n\r\nContent-Length: many\r\n\r\n")
        for method in ("didOpen", "didChange", "didClose"):
            self.client.notify(f"textDocument/{method}", {"textDocument": 5, "contentChanges": [None]})
        self.assertEqual(self.client.request("no/such")["error"]["code"], -32601)
        self.assertEqual(self.ask("codeAction", range="x", context=[])["result"], [])
        self.client.change(self.file, RACY, 99)
        self.assertEqual(self.client.codes(self.file), ["data-race"])

    def test_a_request_that_cannot_be_served_is_told_why(self):
        self.assertIn("position", self.ask("hover", position="x")["error"]["message"])
        self.assertEqual(self.client.request("initialize", {})["error"]["code"], -32600)
        early = Client(self.root)
        self.addCleanup(early.close)
        self.assertEqual(early.request("shutdown")["error"]["code"], -32002)

    def test_a_message_may_come_in_pieces_or_with_others(self):
        bodies = [json.dumps({"jsonrpc": "2.0", "id": name, "method": "no/such"}) for name in "abc"]
        stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
        self.client.write(stream[:-9])
        self.assertEqual([self.client.wait_for(lambda _: True)["id"] for _ in "ab"], ["a", "b"])
        self.client.write(stream[-9:])
        self.assertEqual(self.client.wait_for(lambda _: True)["id"], "c")

    def test_a_buffer_that_has_no_file_is_linted(self):
        uri = "untitled:Untitled-1"
        self.client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 1, "text": RACY}})
        published = self.client.wait_for(lambda message: "params" in message)["params"]
        [diagnostic] = published["diagnostics"]
        self.assertEqual((published["uri"], diagnostic["code"]), (uri, "data-race"))
        self.assertEqual({note["location"]["uri"] for note in diagnostic["relatedInformation"]}, {uri})

    def test_the_fix_all_command_sends_its_edit(self):
        self.client.open(self.file, CONFLICTED)
        *_, fix_all = self.ask("codeAction", range=WHOLE, context={})["result"]
        self.client.notify("workspace/executeCommand", fix_all["command"], id="fix")
        request = self.client.wait_for(lambda message: message.get("method") == "workspace/applyEdit")
        [change] = request["params"]["edit"]["documentChanges"]
        self.assertEqual(edited(CONFLICTED, change["edits"]), PADDED)

    def test_a_client_that_knows_only_commands_gets_each_fix_as_one(self):
        self.assertIs(self.connect({"workspace": {"applyEdit": True}})["codeActionProvider"], True)
        self.client.open(self.file, CONFLICTED)
        fix, _, fix_all = self.ask("codeAction", range=WHOLE, context={})["result"]
        for command in (fix, fix_all):
            self.assertEqual(command.keys(), {"title", "command", "arguments"})
            self.client.notify("workspace/executeCommand", command, id=command["command"])
            request = self.client.wait_for(lambda message: message.get("method") == "workspace/applyEdit")
            [edits] = request["params"]["edit"]["changes"].values()
            self.assertEqual(edited(CONFLICTED, edits), PADDED)

    def test_a_client_that_cannot_be_asked_to_edit_gets_the_edits_at_once(self):
        self.connect(LITERALS)
        self.client.open(self.file, CONFLICTED)
        *_, fix_all = self.ask("codeAction", range=WHOLE, context={})["result"]
        [edits] = fix_all["edit"]["changes"].values()
        self.assertEqual(edited(CONFLICTED, edits), PADDED)
        command = {"command": "cudalint.fixAll", "arguments": [self.file.as_uri()]}
        self.assertIn(
            "applyEdit", self.client.request("workspace/executeCommand", command)["error"]["message"]
        )

    def test_a_client_that_can_do_neither_gets_no_actions(self):
        self.assertIs(self.connect({})["codeActionProvider"], False)
        self.client.open(self.file, CONFLICTED)
        self.assertEqual(self.ask("codeAction", range=WHOLE, context={})["result"], [])

    def test_a_hang_or_a_crash_holds_up_no_other_file(self):
        self.client.open(self.file, ENDLESS)
        other = self.root / "never saved.cu"
        self.client.open(other, RACY)
        self.assertEqual(self.client.codes(other), ["data-race"])
        [job] = children_of(self.client.process.pid)
        wait_until(lambda: children_of(job))
        os.kill(children_of(job)[0], signal.SIGILL)
        self.assertIn("crashed", self.client.published(self.file)["diagnostics"][0]["message"])

    def test_it_exits_with_0_only_after_shutdown(self):
        self.assertIsNone(self.client.request("shutdown")["result"])
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(20), 0)
        self.assertEqual(self.lint("--lsp").status, 1)


@unittest.skipUnless(shutil.which("nvim"), "needs Neovim")
class NeovimTest(ProjectTest):
    def test_diagnostics_hover_and_actions_on_an_unsaved_buffer(self):
        file = self.write("a.cu", CONFLICTED.replace("  out[", "  /*😀é*/ out["))
        script = REPOSITORY / "test/cli/neovim.lua"
        homes = {f"XDG_{kind}_HOME": str(self.root / ".home") for kind in ("CACHE", "DATA", "STATE")}
        done = subprocess.run(
            ["nvim", "--headless", "--clean", "-n", file, "-c", f"luafile {script}"],
            env={**os.environ, **homes, "CUDALINT": str(CUDALINT)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        seen = json.loads(done.stdout)
        self.assertEqual(seen["marked"], "tile[threadIdx.x][threadIdx.y]")
        self.assertIn("32 wavefronts", seen["hover"])
        self.assertEqual([seen["fixed"], seen["fixed_all"]], ["  __shared__ float tile[32][32 + 1];"] * 2)
        self.assertNotIn("32 + 1", file.read_text())


@unittest.skipUnless(
    shutil.which("emacs") and Path("/usr/share/doc/elpa-lsp-mode").exists(),
    "needs Debian's Emacs and lsp-mode",
)
class EmacsTest(ProjectTest):
    def test_the_documented_setup_shows_a_finding_and_applies_its_fix(self):
        [setup] = re.findall(r"```elisp\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(), re.DOTALL)
        environment = {
            **os.environ,
            "HOME": str(self.root),
            "PATH": f"{Path(CUDALINT).parent}:{os.environ['PATH']}",
            "SETUP": str(self.write("setup.el", setup)),
            "SOURCE": str(self.write("a.cu", CONFLICTED)),
        }
        done = subprocess.run(
            ["emacs", "--batch", "-f", "package-initialize", "-l", REPOSITORY / "test/cli/emacs.el"],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(json.loads(done.stdout), {"code": "bank-conflict", "text": PADDED})
