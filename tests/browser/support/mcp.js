// A stand-in for an MCP server, whose one tool changes things and gives scripted replies.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const TOOL = {
  name: "send_note",
  description: "Sends a note to a person.",
  inputSchema: {
    type: "object",
    properties: { to: { type: "string" }, id: { type: "integer" }, text: { type: "string" } },
    required: ["to"],
  },
};

/** A tool's reply. */
export function reply(text, isError = false) {
  return { content: [{ type: "text", text }], isError };
}

/** It lives as long as the test `t`. A scripted reply may be a promise of one. */
export async function startMcp(t) {
  const [replies, calls] = [[], []];
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "notes", version: "1" },
    }),
    "tools/list": () => ({ tools: [TOOL] }),
    "tools/call": (_, body) => (calls.push(body), replies.shift()),
  };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await text(request);
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    const answer = methods[method]
      ? { result: await methods[method](params, body) }
      : { error: { code: -32601, message: "Method not found" } };
    response.writeHead(200, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.close(), server.closeAllConnections()));
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    calls,
    script: (...more) => replies.push(...more),
  };
}
