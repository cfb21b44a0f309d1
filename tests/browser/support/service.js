// The real binary, on a new database, with the stand-in for its model.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "./model.js";

const ROOT = resolve(import.meta.dirname, "../../..");
const BINARY = resolve(ROOT, process.env.INVENTORY_AGENT_BIN ?? "target/debug/inventory-agent");

export const PATIENCE_MS = 15_000;

/** Most tests are of something else, and their scripted calls need not fit their questions. */
export const TRUSTING = "agent.check_arguments = false\ndoubt.signals = false";

/** Starts a service that lives as long as the test `t`. It gets no variables but `env`. */
export async function startService(t, env = {}, config = TRUSTING) {
  const model = await startModel();
  const folder = await mkdtemp(join(tmpdir(), "inventory-agent-"));
  const database = `sqlite://${join(folder, "test.db")}`;
  const args = ["--database", database, "--model-url", model.url, "--config", "config.toml"];
  await writeFile(join(folder, "config.toml"), config);
  let kill = async () => {};
  t.after(async () => {
    model.stop();
    await kill();
    await rm(folder, { recursive: true });
  });
  const launch = async (address) => {
    const options = { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] };
    const child = spawn(BINARY, ["serve", "--bind", address, ...args], options);
    const exited = new Promise((resolve) => child.once("close", resolve));
    kill = () => (child.kill("SIGKILL"), exited);
    await once(child, "spawn");
    const url = await addressOf(child);
    await until(async () => (await fetch(`${url}/readyz`)).ok);
    return url;
  };
  const url = await launch("127.0.0.1:0");
  /** Ends the service with no chance to tidy up, and starts it again at the same address. */
  const crashAndRestart = () => kill().then(() => launch(new URL(url).host));

  const api = async (path, body) => {
    const sent = body && { method: "POST", body };
    const response = await fetch(url + path, { headers: { Accept: "application/json" }, ...sent });
    return response.json();
  };
  const ask = (query, ...replies) => {
    model.script(...replies);
    return api("/api/inventory/query", JSON.stringify({ query }));
  };
  return { url, model, api, ask, crashAndRestart };
}

function addressOf(child) {
  const log = [];
  return new Promise((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      log.push(line);
      const address = line.match(/Listening on (http:\/\/[\d.:]+)/);
      if (address) resolve(address[1]);
    });
    child.once("close", () => reject(new Error(`The service ended:\n${log.join("\n")}`)));
  });
}

export async function until(holds, patience = PATIENCE_MS) {
  const deadline = Date.now() + patience;
  while (Date.now() < deadline) {
    if (await holds()) return;
    await sleep(50);
  }
  throw new Error(`This never came true: ${holds}`);
}
