"""The binary on a new database, in front of real MCP servers."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

BINARY = os.environ["INVENTORY_AGENT_BIN"]
NODE_SERVERS = Path(__file__).parent / "node_modules" / ".bin"
TIME_SERVER = Path(sys.executable).with_name("mcp-server-time")
SECRET = "a-model-key-that-no-child-may-see"
# server-everything has no setting for its address, and would listen on every one.
ON_LOOPBACK = (
    "data:text/javascript,import {Server} from 'node:net'; const {listen} = Server.prototype;"
    "Server.prototype.listen = function (port, ready) {"
    "return listen.call(this, port, '127.0.0.1', ready); };"
)


def eventually(probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found


class Gateway:
    def __init__(self, folder, config):
        self.folder = folder
        (folder / "config.toml").write_text(f"inventory.enabled = false\n{config}")
        # Nothing here asks a model, so none is warmed up.
        with (folder / "config.toml").open("a") as file:
            file.write("\n[server]\nwarm_up = false\n")
        self.env = {
            "PATH": os.environ["PATH"],
            "AGENT_MODEL_API_KEY": SECRET,
            "AGENT_CONFIG": str(folder / "config.toml"),
            "DATABASE_URL": f"sqlite://{folder}/test.db",
        }
        with (folder / "log").open("w") as log:
            command = [BINARY, "serve", "--bind", "127.0.0.1:0"]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=folder, stderr=log
            )
        self.url = eventually(lambda: re.search(r"Listening on (\S+)\n", self.log()))[1]

    def log(self):
        return (self.folder / "log").read_text()

    def request(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        try:
            with urllib.request.urlopen(self.url + path, data) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as problem:
            return json.load(problem)

    def children(self):
        listed = subprocess.run(
            ["pgrep", "-P", str(self.process.pid)],
            capture_output=True,
            text=True,
            check=False,
        )
        return [int(pid) for pid in listed.stdout.split()]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    """In front of all four servers, by stdio."""
    folder = tmp_path_factory.mktemp("gateway")
    (folder / "files").mkdir()
    started = Gateway(
        folder,
        f"""
        [mcp.servers.time]
        command = '{TIME_SERVER}'
        [mcp.servers.memory]
        command = '{NODE_SERVERS}/mcp-server-memory'
        env = {{ MEMORY_FILE_PATH = '{folder}/memory.jsonl' }}
        [mcp.servers.files]
        command = '{NODE_SERVERS}/mcp-server-filesystem'
        args = ['{folder}/files']
        trusted = ['write_file']
        [mcp.servers.everything]
        command = '{NODE_SERVERS}/mcp-server-everything'
        """,
    )
    yield started
    started.process.terminate()
    started.process.wait()


@pytest.fixture
def http_gateway(tmp_path):
    """In front of a server that has sessions, by streamable HTTP."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["node", "--import", ON_LOOPBACK, NODE_SERVERS / "mcp-server-everything"]
    command.append("streamableHttp")
    env = {"PATH": os.environ["PATH"], "PORT": str(port)}
    server = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
    started = Gateway(
        tmp_path, f"[mcp.servers.web]\nurl = 'http://127.0.0.1:{port}/mcp'"
    )
    yield started
    for process in (started.process, server):
        process.terminate()
        process.wait()
