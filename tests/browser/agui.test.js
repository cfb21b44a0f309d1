// The stream as the official AG-UI client reads it, which refuses events that break the protocol.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { decide, say } from "./support/model.js";
import { startService } from "./support/service.js";
import { MOUSE_ANSWER, aboutMouse } from "./support/stock.js";

async function converse(agent, content) {
  const events = [];
  agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
  const outcome = await agent.runAgent({}, { onEvent: ({ event }) => void events.push(event) });
  return { ...outcome, types: events.map((event) => event.type), events };
}

test("two calls to one tool give two ids, two cards, and then the text", async (t) => {
  const { url, model, api } = await startService(t);
  const warn = t.mock.method(console, "warn");
  model.script(
    aboutMouse({ reasoningExplanation: "" })[0],
    decide("getProductStockStatus", { productId: "PRD001" }, { moreLookups: true }),
    aboutMouse({ reasoningExplanation: "Now the other one." })[0],
    say("Laptop has 42 in stock. [[card", `:1]] ${MOUSE_ANSWER}`),
  );
  const agent = new HttpAgent({ url: `${url}/api/agui` });
  const { result, newMessages, types } = await converse(agent, "PRD001 and PRD002?");

  const calls = newMessages.flatMap((message) => message.toolCalls ?? []);
  const ids = result.decisions.slice(1).map((decision) => decision.id);
  assert.equal(new Set(ids).size, 2);
  assert.deepEqual(
    calls.map((call) => [call.id, JSON.parse(call.function.arguments)]),
    [
      [ids[0], { productId: "PRD001" }],
      [ids[1], { productId: "PRD002" }],
    ],
  );
  assert.equal(calls[1].metadata.reasoningExplanation, "Now the other one.");
  const cards = newMessages.filter((message) => message.role === "activity");
  assert.deepEqual(
    cards.map(({ content }) => [content.toolCallId, content.products[0].name]),
    [
      [ids[0], "Laptop"],
      [ids[1], "Wireless Mouse"],
    ],
  );
  assert.ok(types.lastIndexOf("ACTIVITY_SNAPSHOT") < types.indexOf("TEXT_MESSAGE_CONTENT"));
  assert.equal(newMessages.at(-1).content, result.response);
  assert.match(result.response, /^Laptop has 42 in stock\.\s+Wireless Mouse/);
  assert.deepEqual(
    types.filter((type) => type.startsWith("RUN_")),
    ["RUN_STARTED", "RUN_FINISHED"],
  );
  assert.equal((await api(`/api/runs/${result.id}`)).response, result.response);
  assert.equal(warn.mock.callCount(), 0);
});

test("the client's next question goes on in its thread", async (t) => {
  const { url, model } = await startService(t);
  model.script(...aboutMouse(), ...aboutMouse());
  const agent = new HttpAgent({ url: `${url}/api/agui`, threadId: "front-desk" });
  await converse(agent, "Tell me about the mouse");
  const { result } = await converse(agent, "And now?");
  assert.deepEqual([result.threadId, result.query], ["front-desk", "And now?"]);
  assert.match(JSON.stringify(model.requests[2].messages), /Tell me about the mouse/);
});

test("a failure ends the stream with one error event", async (t) => {
  const { url, model } = await startService(t);
  model.stop();
  const { types, events } = await converse(new HttpAgent({ url: `${url}/api/agui` }), "PRD002?");
  assert.deepEqual(types, ["RUN_STARTED", "RUN_ERROR"]);
  assert.equal(events[1].code, "503");
});
