"""What the gateway adds to a call: the same calls to one MCP server, straight and through `mcp`.

Usage: gateway.py BINARY SERVER, where SERVER is the command of mcp-server-time.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

WARM_UP = 200
CALLS = 2000
ARGUMENTS = {"timezone": "UTC"}
INSIGHT = {
    "reasoningExplanation": "They ask the time.",
    "confidence": 0.9,
    "contextualNotes": [],
}


class Connection:
    """A bare client over stdio, so that no SDK's own time is measured."""

    def __init__(self, command: list[str], log: Path) -> None:
        with log.open("w") as file:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=file
            )
        self.calls = 0

    def milliseconds_for(self, arguments: dict[str, Any]) -> float:
        assert self.process.stdin and self.process.stdout
        self.calls += 1
        about = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
        params = {"name": "get_current_time", "arguments": arguments, "_meta": meta}
        request = {
            "jsonrpc": "2.0",
            "id": self.calls,
            "method": "tools/call",
            "params": params,
        }
        line = json.dumps(request).encode() + b"\n"
        start = time.perf_counter()
        self.process.stdin.write(line)
        self.process.stdin.flush()
        reply = self.process.stdout.readline()
        elapsed = time.perf_counter() - start
        assert "UTC" in json.loads(reply)["result"]["content"][0]["text"], reply
        return elapsed * 1000


def main(binary: str, server: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config = folder / "config.toml"
        config.write_text(
            f"inventory.enabled = false\nmcp.servers.time.command = '{server}'"
        )
        settings = ["--config", str(config), "--database", f"sqlite://{folder}/runs.db"]
        straight = Connection([server], folder / "server.log")
        through = Connection([binary, "mcp", *settings], folder / "gateway.log")
        pairs = [
            (
                straight.milliseconds_for(ARGUMENTS),
                through.milliseconds_for(ARGUMENTS | INSIGHT),
            )
            for _ in range(WARM_UP + CALLS)
        ][WARM_UP:]
        for connection in (straight, through):
            connection.process.communicate()
    added = [longer - shorter for shorter, longer in pairs]
    print(f"straight  {statistics.median(pair[0] for pair in pairs):.2f} ms")
    print(f"through   {statistics.median(pair[1] for pair in pairs):.2f} ms")
    print(f"added     {statistics.median(added):.2f} ms")
    print(f"added, 95th percentile  {statistics.quantiles(added, n=20)[-1]:.2f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
