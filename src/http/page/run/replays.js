// A run's replays. They are read from the service, so they outlast a link, a reload and this tab.

import { json, post } from "../lib/api.js";
import { announce, h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { action, loader, loading } from "../lib/widgets.js";
import { runLink } from "./answer.js";
import { comparison } from "./comparison.js";
import { runPath } from "./summary.js";
/** @import { Run, RunPage } from "../types.js" */

const REFRESH_MS = 1500;
const MOST_LINKED = "5";
const WAITING = "Asking again, with today's settings and data. You can leave and come back.";

/**
 * The Replay button, and a section that compares the original with this run or its latest replay.
 * @param {Run} run
 */
export function replays(run) {
  const originalId = run.replayOf ?? run.id;
  const ofOriginal = new URLSearchParams({ replayOf: originalId });
  // The empty child keeps `loader` from showing a spinner for a run that has no replay.
  const [failure, content] = [h("div"), h("div", {}, h("span"))];
  const section = h("div", { class: "stack replays", hidden: true }, failure, content);
  /** @type {Run | null} */
  let chosen = run.replayOf ? run : null;
  let isAsking = false;

  const load = loader(content, WAITING, async () => {
    if (isAsking) return loading(WAITING);
    /** @type {RunPage} */
    const page = await json(`api/runs?${ofOriginal}&limit=${MOST_LINKED}`);
    const shown = chosen ?? page.items.at(0);
    if (!shown) return null;
    if (shown.status === "running") {
      setTimeout(() => section.isConnected && show(), REFRESH_MS);
      return loading(WAITING);
    }
    const compared = await json(`${runPath(shown.id)}/comparison`);
    const original = run.replayOf ? await json(runPath(originalId)) : run;
    const others = page.items
      .filter(({ id }) => id !== shown.id)
      .map(({ id, startedAt }) => h("a", { href: runLink(id) }, moment(startedAt)));
    const all = page.next && h("a", { href: `#/runs?${ofOriginal}` }, "All replays");
    return comparison(
      original,
      compared,
      shown.id !== run.id && h("a", { href: runLink(shown.id) }, "The new run"),
      others.length > 0 && h("p", "about", "Other replays:", others, all),
    );
  });
  const show = async () => {
    await load();
    section.hidden = !content.firstChild && !failure.firstChild;
  };
  const replay = async () => {
    [isAsking, chosen] = [true, null];
    await show();
    section.scrollIntoView({ block: "nearest" });
    try {
      await post(`${runPath(originalId)}/replay`, {});
    } catch (error) {
      // A replay that failed is stored like any other, and its comparison gives the cause.
      if (!Object(error).body?.runId) throw error;
    } finally {
      isAsking = false;
      await load();
    }
    announce("The replay has finished.");
  };
  show();
  return { button: action("Replay", failure, replay, { icon: "replay" }), section };
}
