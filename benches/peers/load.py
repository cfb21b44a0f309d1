"""The two loads: steady on 32 connections, and 1,000 questions at once."""

import asyncio
import json
import subprocess
import time
from pathlib import Path

from server import Server

PATH = "/api/inventory/query"
QUESTION = json.dumps("Is PRD002 in stock?")
ANSWER = b"PRD002 is low on stock, with 4 left."
CONNECTIONS, SECONDS, BURST, BURST_TIMEOUT_S = 32, 3, 1000, 90

Figures = dict[str, float]


def check(service: Server, stub: Server) -> None:
    """Every service must do the same work: two model calls, and the reason in its log."""
    before = int(stub.get("/calls"))
    if not asyncio.run(ask(service.port)):
        raise SystemExit(f"No answer:\n{service.log.read_text()}")
    assert int(stub.get("/calls")) - before == 2
    assert "The user asked about stock" in service.log.read_text()


def steady(service: Server) -> Figures:
    script = str(Path(__file__).with_name("post.lua"))
    wrk = [
        "wrk",
        "-t1",
        f"-c{CONNECTIONS}",
        f"-d{SECONDS}s",
        "--timeout=9s",
        "-s",
        script,
    ]
    cpu_ms = service.cpu_ms()
    output = subprocess.check_output([*wrk, service.url + PATH, "--", QUESTION])
    run = json.loads(output.splitlines()[-1])
    return {
        "per_second": run["requests"] / run["seconds"],
        "p99_ms": run["p99_ms"],
        "cpu_ms_each": (service.cpu_ms() - cpu_ms) / run["requests"],
        "peak_mb": service.peak_mb(),
        "errors": run["errors"],
    }


def burst(service: Server) -> Figures:
    """Unlike wrk, this waits for every question, so none goes uncounted."""

    async def ask_all() -> list[bool]:
        return await asyncio.gather(*(ask(service.port) for _ in range(BURST)))

    started = time.perf_counter()
    answered = sum(asyncio.run(ask_all()))
    return {
        "seconds": time.perf_counter() - started,
        "peak_mb": service.peak_mb(),
        "errors": BURST - answered,
    }


async def ask(port: int) -> bool:
    head = f"POST {PATH} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
    head += f"Content-Type: application/json\r\nContent-Length: {len(QUESTION)}\r\n\r\n"
    try:
        async with asyncio.timeout(BURST_TIMEOUT_S):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write((head + QUESTION).encode())
            reply = await reader.read()
            writer.close()
    except OSError:
        return False
    return ANSWER in reply
