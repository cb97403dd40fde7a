"""Interrupts, full disks, order, and repositories that try to run a program."""

import contextlib
import json
import os
import pty
import resource
import signal
import subprocess
import time
from functools import partial

from cli.programs import CLEAN, CONFLICTED, ENDLESS, RACY
from harness import CUDALINT, ProjectTest, children_of, wait_until


class ReliabilityTest(ProjectTest):
    def start(self, *args, **options):
        command = [CUDALINT, "--cuda-path=none", *args]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return self.enterContext(subprocess.Popen(command, cwd=self.root, **{**streams, **options}))

    def files(self):
        return {file: file.read_bytes() for file in self.root.iterdir() if file.is_file()}

    def test_the_output_is_the_same_for_any_jobs_order_and_cache(self):
        self.write("shared.cuh", CONFLICTED)
        names = [self.write(f"{i}.cu", f'#include "shared.cuh"\n{RACY}').name for i in range(4)]
        expected = self.lint("-j1", "--no-cache", *names)
        for args in (["-j4", *names], ["-j3", *reversed(names)]):
            self.assertEqual(self.lint("--cache-dir=.cache", *args), expected)

    def test_a_signal_leaves_no_process_and_no_changed_file(self):
        self.write("a.cu", ENDLESS)
        self.write("b.cu", CONFLICTED)
        self.write("known.json", "")
        before = self.files()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number):
                run = self.start(
                    "--fix",
                    "--write-baseline=known.json",
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
                wait_until(partial(children_of, run.pid))
                run.send_signal(number)
                # The pipes end only when every worker has.
                run.communicate(timeout=20)
                self.assertEqual((run.returncode, self.files()), (-number, before))

    def test_a_crash_costs_one_file(self):
        self.write("a.cu", ENDLESS)
        self.write("b.cu", RACY)
        run = self.start("-j1")
        wait_until(lambda: children_of(run.pid))
        time.sleep(0.2)
        os.kill(children_of(run.pid)[0], signal.SIGILL)
        out, err = run.communicate()
        self.assertEqual(run.returncode, 2)
        self.assertIn("cannot lint 'a.cu': the worker crashed", err)
        self.assertIn("[data-race]", out)

    def test_a_closed_pipe_ends_it_quietly_after_the_fixes_are_saved(self):
        file = self.write("a.cu", RACY + CONFLICTED)
        read_end, write_end = os.pipe()
        os.close(read_end)
        run = self.start("--fix", stdout=write_end)
        os.close(write_end)
        self.assertEqual((run.communicate()[1], run.returncode), ("", -signal.SIGPIPE))
        self.assertIn("[32 + 1]", file.read_text())

    def test_a_full_disk_damages_nothing(self):
        self.write("a.cu", RACY + CONFLICTED)
        self.write("known.json", '{"version": 1, "entries": []}')
        before = self.files()

        def run_out_of_room(*args):
            run = self.start(
                "--cache-dir=.cache",
                *args,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
            )
            return *run.communicate(), run.returncode

        plain = self.lint("--no-cache")
        self.assertEqual(run_out_of_room(), (plain.out, plain.err, 1))
        for option, message in (
            ("--fix", "cannot fix 'a.cu'"),
            ("--write-baseline=known.json", "cannot write"),
        ):
            _, err, status = run_out_of_room(option)
            self.assertIn(message, err)
            self.assertEqual((status, self.files()), (2, before))
        self.assertEqual(list(self.root.glob(".cache/llvmcache-*")), [])

    def test_nothing_that_a_repository_names_is_run(self):
        marker = self.root / "ran"
        trap = self.write("cuda/bin/nvcc", f"#!/bin/sh\ntouch {marker}\n")
        trap.chmod(0o755)
        flags = (
            f"-ccbin {trap} -fplugin={trap} -Xclang -load -Xclang {trap} -fpass-plugin={trap} "
            f"-B{trap.parent} --config={trap} --cuda-path={trap.parent.parent} -Xcompiler -wrapper,{trap} "
            f"'-DA=$({trap})' -o {marker}"
        )
        self.write("a.cu", RACY)
        self.write(".git/config", f"[core]\nfsmonitor = {trap}\n")
        self.write(".cudalint.yaml", f"flags: {flags}")
        entry = {"directory": str(self.root), "file": "a.cu", "command": f"{trap} && {trap} {flags} -c a.cu"}
        self.write("compile_commands.json", json.dumps([entry]))
        for options in ([], ["--resources"]):
            run = subprocess.run(
                [CUDALINT, "--no-cache", *options], cwd=self.root, capture_output=True, text=True
            )
            self.assertIn("[data-race]", run.stdout)
            self.assertFalse(marker.exists())

    def test_a_terminal_gets_a_progress_bar_that_is_wiped(self):
        self.write("a.cu", CLEAN)
        self.write("b.cu", CLEAN)
        screen, terminal = pty.openpty()
        self.start(stderr=terminal, env={**os.environ, "TERM": "xterm"}).wait()
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        self.assertRegex(shown, rb"\[#+-+\] 1 of 2 files\r\r\x1b\[K2 files")
        self.assertNotIn("#", self.lint().err)
