// The stream as the official AG-UI client reads it, which refuses events that break the protocol.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { decide, say } from "./support/model.js";
import { startService } from "./support/service.js";
import { MOUSE_ANSWER, aboutMouse } from "./support/stock.js";

async function run(agent, input) {
  const events = [];
  const outcome = await agent.runAgent(input, { onEvent: ({ event }) => void events.push(event) });
  return { ...outcome, types: events.map((event) => event.type), events };
}

function converse(agent, content) {
  agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
  return run(agent, {});
}

const answer = (id, approved) => ({ interruptId: id, status: "resolved", payload: { approved } });

/** A conversation that waits on a proposal of each kind, for the mouse. */
async function interrupted(t, ...kinds) {
  const { url, model, api } = await startService(t, { AGENT_ANSWERS: "direct" });
  const propose = (kind) =>
    decide(
      "proposeStockChange",
      { kind, productId: "PRD002", quantity: 3 },
      { moreLookups: kind !== kinds.at(-1) },
    );
  model.script(...kinds.map(propose));
  const agent = new HttpAgent({ url: `${url}/api/agui` });
  const first = await converse(agent, "3 PRD002");
  const mice = async () => (await api("/api/inventory/products?q=PRD002")).items[0].onHand;
  return { agent, model, api, first, mice, ids: agent.pendingInterrupts.map(({ id }) => id) };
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

test("a proposal interrupts the run, and a resume applies it once without the model", async (t) => {
  const warn = t.mock.method(console, "warn");
  const { agent, model, first, mice } = await interrupted(t, "delivery");
  const [interrupt] = agent.pendingInterrupts;
  const [proposal] = first.events.at(-1).result.proposals;
  assert.deepEqual(
    [interrupt.id, interrupt.reason, interrupt.toolCallId, interrupt.message, interrupt.expiresAt],
    [proposal.id, "tool_call", proposal.decisionId, proposal.summary, proposal.expiresAt],
  );
  assert.ok(first.types.includes("ACTIVITY_SNAPSHOT") && !first.types.includes("TOOL_CALL_RESULT"));
  assert.equal(await mice(), "4");

  const asked = model.requests.length;
  for (let tries = 0; tries < 2; tries++) {
    const { events, result } = await run(agent, { resume: [answer(interrupt.id, true)] });
    const { toolCallId, content } = events.find(({ type }) => type === "TOOL_CALL_RESULT");
    assert.deepEqual([toolCallId, JSON.parse(content).status], [interrupt.toolCallId, "approved"]);
    assert.equal(agent.messages.at(-1).content, "Done: Book in 3 Wireless Mouse: 4 to 7.");
    assert.deepEqual([result.proposals[0].status, agent.pendingInterrupts], ["approved", []]);
    assert.equal(await mice(), "7");
  }
  assert.deepEqual([model.requests.length, warn.mock.callCount()], [asked, 0]);
});

test("each of several interrupts gets its own verdict", async (t) => {
  const { agent, ids, mice } = await interrupted(t, "delivery", "waste", "sale");
  const cancelled = { interruptId: ids[2], status: "cancelled" };
  const resume = [answer(ids[0], false), answer(ids[1], true), cancelled];
  const { result } = await run(agent, { resume });
  assert.deepEqual(
    result.proposals.map(({ status }) => status),
    ["rejected", "approved", "rejected"],
  );
  assert.equal(await mice(), "1");
});

test("a stale count ends in an error, and cancelling it frees the thread", async (t) => {
  const { agent, api, ids, mice } = await interrupted(t, "count");
  const sale = { product: "PRD002", kind: "sale", quantity: "2" };
  await api("/api/inventory/movements", JSON.stringify(sale));
  const { types, events } = await run(agent, { resume: [answer(ids[0], true)] });
  assert.deepEqual(types, ["RUN_STARTED", "RUN_ERROR"]);
  assert.match(events[1].message, /has moved/);
  await run(agent, { resume: [{ interruptId: ids[0], status: "cancelled" }] });
  assert.deepEqual([agent.pendingInterrupts, await mice()], [[], "2"]);
});
