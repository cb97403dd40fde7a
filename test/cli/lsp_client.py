"""Just enough of an editor to talk to `cudalint --lsp`."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import CUDALINT, Json


class Client:
    def __init__(self, root: Path, *options: str) -> None:
        command = [str(CUDALINT), "--lsp", "--cuda-path=none", *options]
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox: queue.Queue[Json] = queue.Queue()
        self.last_id = 0
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))

    def close(self) -> None:
        self.process.kill()
        self.reader.join()
        self.process.communicate()

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_body(self, body: bytes) -> None:
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Any = None, **more: Any) -> None:
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def wait_for(self, wanted: Callable[[Json], bool]) -> Json:
        while not wanted(message := self.inbox.get(timeout=120)):
            pass
        return message

    def request(self, method: str, params: Any = None) -> Json:
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.wait_for(lambda message: message.get("id") == self.last_id and "method" not in message)

    def open(self, file: Path, text: str) -> None:
        self.notify(
            "textDocument/didOpen", {"textDocument": {"uri": file.as_uri(), "version": 1, "text": text}}
        )

    def change(self, file: Path, text: str, version: int) -> None:
        document = {"uri": file.as_uri(), "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def published(self, file: Path) -> Json:
        message = self.wait_for(lambda message: message.get("params", {}).get("uri") == file.as_uri())
        return dict(message["params"])

    def codes(self, file: Path) -> list[str | None]:
        return [diagnostic.get("code") for diagnostic in self.published(file)["diagnostics"]]
