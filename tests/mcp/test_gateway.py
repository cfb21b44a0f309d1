"""The official Python client, in both generations of the protocol, through us to real servers."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BINARY, SECRET, eventually

from mcp import Client, MCPError, StdioServerParameters

pytestmark = pytest.mark.anyio

INSIGHT = {
    "reasoningExplanation": "To test.",
    "confidence": 0.7,
    "contextualNotes": ["A note."],
}


@pytest.fixture(params=["auto", "legacy"])
def mode(request):
    return request.param


def over_http(gateway, mode="auto"):
    return Client(f"{gateway.url}/mcp", mode=mode)


def over_stdio(gateway, mode):
    return Client(
        StdioServerParameters(command=BINARY, args=["mcp"], env=gateway.env), mode=mode
    )


def run_of(gateway, result):
    return gateway.request(f"/api/runs/{result.meta['inventory-agent/runId']}")


@pytest.mark.parametrize("connect", [over_http, over_stdio])
async def test_every_tool_asks_for_the_insight_and_a_call_becomes_a_run(
    gateway, connect, mode
):
    async with connect(gateway, mode) as client:
        assert (client.protocol_version == "2026-07-28") == (mode == "auto")
        tools = (await client.list_tools()).tools
        explained = await client.call_tool(
            "get_current_time", {"timezone": "UTC", **INSIGHT}
        )
        unexplained = await client.call_tool("get_current_time", {"timezone": "UTC"})
        with pytest.raises(MCPError):
            await client.call_tool("no_such_tool", INSIGHT)

    assert len(tools) == 2 + 9 + 14 + 13
    assert all(set(INSIGHT) <= set(tool.input_schema["required"]) for tool in tools)
    assert json.loads(explained.content[0].text)["timezone"] == "UTC"
    run = run_of(gateway, explained)
    assert (run["source"], run["thinking"]) == ("mcp", INSIGHT)
    assert run["decisions"][0]["arguments"] == {"timezone": "UTC"}
    assert unexplained.is_error
    assert run_of(gateway, unexplained)["decisions"][0]["outcome"] == "rejected"


async def test_a_write_with_nested_arguments_runs_only_after_approval(gateway, mode):
    entity = {
        "name": f"Kettle {mode}",
        "entityType": "thing",
        "observations": ["Leaks"],
    }
    async with over_http(gateway, mode) as client:

        async def entities():
            graph = await client.call_tool("read_graph", INSIGHT)
            return graph.structured_content["entities"]

        unfit = await client.call_tool(
            "create_entities", {"entities": [{"name": 1}], **INSIGHT}
        )
        proposed = await client.call_tool(
            "create_entities", {"entities": [entity], **INSIGHT}
        )
        assert unfit.is_error
        assert entity not in await entities()

        approve = (
            f"/api/proposals/{proposed.structured_content['proposal']['id']}/approve"
        )
        approved = gateway.request(approve, {})

        assert approved["outcome"]["status"] == "ok"
        assert entity in await entities()
        assert gateway.request(approve, {}) == approved


async def test_a_trusted_write_runs_at_once_with_its_arguments_untouched(gateway):
    file = gateway.folder / "files" / "empty.txt"
    async with over_http(gateway) as client:
        await client.call_tool(
            "write_file", {"path": str(file), "content": "", **INSIGHT}
        )
        moved = await client.call_tool(
            "move_file", {"source": str(file), "destination": f"{file}.old", **INSIGHT}
        )
        outside = await client.call_tool(
            "read_text_file", {"path": f"{file}.none", **INSIGHT}
        )
    assert file.read_text() == ""
    assert moved.structured_content["proposal"]["status"] == "pending"
    assert outside.is_error


async def test_images_pass_through_and_a_child_sees_no_secret(gateway, mode):
    async with over_http(gateway, mode) as client:
        image = await client.call_tool("get-tiny-image", INSIGHT)
        environment = (await client.call_tool("get-env", INSIGHT)).content[0].text
    assert "image" in [block.type for block in image.content]
    assert "[not text: image, image/png]" in run_of(gateway, image)["response"]
    assert "PATH" in environment
    assert SECRET not in environment
    assert "DATABASE_URL" not in environment


def test_a_server_that_dies_is_started_again(gateway):
    before = gateway.children()
    assert len(before) == 4
    for child in before:
        os.kill(child, signal.SIGKILL)

    def answer():
        run = gateway.request("/api/tools/echo", {"message": "again", **INSIGHT})
        return run.get("response")

    assert eventually(answer) == "Echo: again"


def test_a_server_is_reached_by_streamable_http(http_gateway):
    eventually(lambda: len(http_gateway.request("/api/tools")) > 1)
    run = http_gateway.request("/api/tools/get-sum", {"a": 2, "b": "3", **INSIGHT})
    assert run["response"] == "The sum of 2 and 3 is 5."
    assert run["decisions"][0]["repairs"] == ['b: read "3" as 3']


# It ends on any request before `initialize`, as servers on older SDKs do, and outlives its input.
STUBBORN = """
import json, os, sys, time
started = False
for line in sys.stdin:
    message = json.loads(line)
    started = started or message["method"] == "initialize"
    if not started:
        sys.exit("unknown request")
    about = {"name": "stubborn", "version": "1"}
    result = {"protocolVersion": "2025-03-26", "capabilities": {}, "serverInfo": about}
    if message["method"] == "tools/list":
        result = {"tools": []}
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
        open("pid", "w").write(str(os.getpid()))
time.sleep(120)
"""


@pytest.mark.parametrize("command", ["serve", "mcp"])
def test_an_old_server_connects_and_ends_with_us_even_behind_a_launcher(
    tmp_path, command
):
    (tmp_path / "server.py").write_text(STUBBORN)
    launcher = f"command = 'sh'\nargs = ['-c', '{sys.executable} server.py; true']"
    (tmp_path / "c.toml").write_text(
        f"server.warm_up = false\n[mcp.servers.old]\n{launcher}"
    )
    flags = [
        "--config",
        "c.toml",
        "--database",
        "sqlite://t.db",
        "--bind",
        "127.0.0.1:0",
    ]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([BINARY, command, *flags], cwd=tmp_path, **pipes) as process:
        ready = "Listening on" if command == "serve" else "Serving MCP"
        log = ""
        while ready not in log and process.poll() is None:
            log += process.stderr.readline()
        process.terminate()
        assert process.wait(60) == 0
    assert "The MCP server old has 0 tools" in log
    state = Path(f"/proc/{(tmp_path / 'pid').read_text()}/stat")
    eventually(lambda: not state.exists() or ") Z " in state.read_text())
