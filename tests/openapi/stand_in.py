"""A stand-in for Ollama that goes through the tools in turn. It prints its port."""

import itertools
import json
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CALLS: Iterator[tuple[str, dict[str, object]]] = itertools.cycle(
    [
        ("getProductStockStatus", {"productId": "PRD002"}),
        ("getProductStockStatus", {"productId": "no such product"}),
        ("getLastStockUpdate", {"productId": "PRD001"}),
        ("noSuchTool", {}),
        ("listProducts", {}),
        ("getInventorySummary", {}),
        ("getReorderSuggestions", {}),
        ("getStockHistory", {"productId": "PRD002"}),
        (
            "proposeStockChange",
            {"kind": "delivery", "productId": "PRD002", "quantity": 2},
        ),
        ("decline", {}),
    ]
)
ANSWERS = itertools.cycle(["That is all.", "There are 98765 left."])


def next_call() -> str:
    tool, arguments = next(CALLS)
    insight = {
        "reasoningExplanation": "It fits.",
        "confidence": 0.8,
        "contextualNotes": [],
    }
    return json.dumps(
        {**insight, "tool": tool, "arguments": arguments, "moreLookups": False}
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        content = next_call() if "format" in request else next(ANSWERS)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"message": {"content": content}, "done": True}).encode()
        )

    def log_message(self, format: str, *args: object) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
