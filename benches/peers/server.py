"""A child process on a free loopback port, and what /proc says about it."""

import os
import socket
import subprocess
import time
from pathlib import Path
from typing import Self
from urllib.request import urlopen


class Server:
    """`{port}` in an argument stands for the port, which is also in the variable PORT."""

    def __init__(self, command: list[str], log: Path, **env: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [word.replace("{port}", str(self.port)) for word in command],
                env={"PORT": str(self.port), **env},
                cwd=log.parent,
                stdout=output,
                stderr=output,
            )
        while not self._listening():
            if self.process.poll() is not None:
                raise SystemExit(f"{command[0]} exited:\n{log.read_text()}")
            time.sleep(0.005)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def _listening(self) -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0

    def get(self, path: str) -> bytes:
        with urlopen(self.url + path, timeout=60) as reply:
            return bytes(reply.read())

    def cpu_ms(self) -> float:
        """User plus system time so far, over all threads."""
        stat = Path(f"/proc/{self.process.pid}/stat").read_text()
        fields = stat.rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")

    def peak_mb(self) -> float:
        """The most resident memory so far."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
