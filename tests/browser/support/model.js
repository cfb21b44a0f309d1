// A stand-in for Ollama that gives scripted replies, in order.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A promise for a reply to wait at, so that a test can look at a run half way. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(opened, { open });
}

/** A reply of prose. Each part is a chunk of text, or a gate. */
export function say(...parts) {
  return parts.map((part) => (typeof part === "string" ? { content: part } : part));
}

/** A reply that calls a tool. `odds` gives the token probabilities of the tools' names. */
export function decide(tool, args, { odds = { [tool]: 1 }, ...insight } = {}) {
  const call = JSON.stringify({
    reasoningExplanation: "This tool fits what they ask.",
    tool,
    arguments: args,
    confidence: 0.9,
    contextualNotes: [],
    moreLookups: false,
    ...insight,
  });
  const start = call.indexOf(`"tool":"`) + `"tool":"`.length;
  const tokens = [call.slice(0, start), tool, call.slice(start + tool.length)];
  return tokens.map((token) => {
    const rivals = Object.entries(token === tool ? odds : { [token]: 1 });
    const top_logprobs = rivals.map(([token, odds]) => ({ token, logprob: Math.log(odds) }));
    const chosen = top_logprobs.find((rival) => rival.token === token);
    return { content: token, logprobs: [{ ...chosen, top_logprobs }] };
  });
}

export async function startModel() {
  const replies = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    if (request.url !== "/api/chat") {
      return response.end(JSON.stringify({ capabilities: ["completion", "tools"] }));
    }
    const warmUp = body.options?.num_predict === 1;
    if (!warmUp) requests.push(body);
    const reply = warmUp ? [] : replies.shift();
    if (!reply) return response.writeHead(500).end(`{"error":"the script has run out"}`);
    response.writeHead(200, { "Content-Type": "application/x-ndjson" }).flushHeaders();
    const send = (content, rest) =>
      response.write(`${JSON.stringify({ message: { role: "assistant", content }, ...rest })}\n`);
    for (const part of reply) {
      if (part instanceof Promise) await part;
      else send(part.content, { logprobs: part.logprobs, done: false });
    }
    send("", { done: true, done_reason: "stop", prompt_eval_count: 900, eval_count: 40 });
    response.end();
  });
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(0);
  const { port } = server.address();
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    script: (...more) => replies.push(...more),
    stop: () => (server.close(), server.closeAllConnections()),
    restart: () => listen(port),
  };
}
