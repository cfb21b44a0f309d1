// Small parts that every view uses.

import { announce, fill, h, svg } from "./dom.js";
/** @import { Attributes, Child } from "./dom.js" */

/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */

const ICONS = {
  check: "M4 12.5l5 5L20 6.5",
  cross: "M6 6l12 12M18 6L6 18",
  alert: "M12 3.5L2.5 20h19zM12 10v4.5M12 17.2v.1",
  send: "M12 19V5M5.5 11.5L12 5l6.5 6.5",
  stop: "M7 7h10v10H7z",
  plus: "M12 5v14M5 12h14",
  download: "M12 4v11M7 10.5l5 5 5-5M5 20h14",
  upload: "M12 16V4.5M7 9l5-5 5 5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  replay: "M4.5 4v5h5M5 9a8 8 0 1 1-.8 4.5",
  back: "M19 12H5M11 6l-6 6 6 6",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {string} label
 * @param {EventListener} onclick
 * @param {{ kind?: "primary" | "quiet", icon?: Icon }} [look]
 */
export function button(label, onclick, look = {}) {
  const attributes = { type: "button", class: `button ${look.kind ?? ""}`, onclick };
  return h("button", attributes, look.icon && icon(look.icon), label);
}

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export function badge(text, tone = "plain") {
  return h("span", `badge ${tone}`, text);
}

/**
 * @param {Tone} tone
 * @param {...Child} children
 */
export function notice(tone, ...children) {
  const attributes = { class: `notice ${tone}`, role: tone === "bad" && "alert" };
  const mark = tone !== "plain" && icon(tone === "good" ? "check" : "alert");
  return h("div", attributes, mark, h("div", {}, ...children));
}

/**
 * A fault that the reader may not be able to mend: its remedy is a command or a setting.
 * @param {Tone} tone
 * @param {string} effect what it means for the reader
 * @param {string} cause in the service's words
 */
export function outage(tone, effect, cause) {
  const forOperator = h("p", "small", `For whoever runs this service: ${cause}`);
  return notice(tone, h("p", {}, effect), forOperator);
}

/** @param {string} text */
export function loading(text) {
  return h("p", "loading", h("span", "spinner"), text);
}

/**
 * @param {string} title
 * @param {...Child} advice
 */
export function empty(title, ...advice) {
  return h("div", "empty", h("strong", {}, title), h("p", {}, ...advice));
}

/**
 * @param {string} title
 * @param {string} lead
 * @param {...Child} actions
 */
export function heading(title, lead, ...actions) {
  const words = h("div", {}, h("h1", {}, title), h("p", "muted", lead));
  return h("div", "heading", words, h("div", "actions", ...actions));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", "field", h("span", {}, label), control);
}

/**
 * @param {string[][]} options each a value and its label
 * @param {string | null | undefined} chosen
 * @param {Attributes} [attributes]
 */
export function select(options, chosen, attributes) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", attributes, items);
}

/**
 * @param {string} summary
 * @param {...Child} children
 */
export function disclosure(summary, ...children) {
  return h("details", {}, h("summary", {}, summary), ...children);
}

/** @param {unknown} value text, or anything to show as JSON */
export function listing(value) {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return h("pre", { tabindex: 0 }, text);
}

/** @param {string[]} lines */
export function bullets(lines) {
  const items = lines.map((line) => h("li", {}, line));
  return h("ul", "bullets", items);
}

/**
 * A list of terms and what they stand for, without those that have no value.
 * @param {string} className
 * @param {[string, Child][]} entries
 */
export function terms(className, entries) {
  const given = entries.filter(([, value]) => value);
  const pairs = given.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value)));
  return h("dl", className, pairs);
}

/**
 * A button for slow work, which ignores presses while it works and puts a failure in `slot`.
 * It is never disabled, because that would drop the keyboard's focus.
 * @param {string} label
 * @param {Element} slot
 * @param {() => Promise<unknown>} work
 * @param {Parameters<typeof button>[2]} [look]
 */
export function action(label, slot, work, look) {
  const press = async () => {
    if (control.ariaDisabled) return;
    control.ariaDisabled = "true";
    fill(slot);
    await work().catch((error) => fill(slot, notice("bad", error.message)));
    control.ariaDisabled = null;
  };
  const control = button(label, press, look);
  return control;
}

/**
 * Gives a function that fills `slot` with what `draw` loads, or with the failure and a way to try
 * again. Only the latest call counts, so a slow reply cannot overwrite a newer one.
 * @param {HTMLElement} slot
 * @param {string} waiting
 * @param {() => Promise<Child>} draw
 */
export function loader(slot, waiting, draw) {
  let latest = 0;
  return async function load() {
    const mine = ++latest;
    if (!slot.firstChild) fill(slot, loading(waiting));
    slot.ariaBusy = "true";
    const content = await draw().catch((error) =>
      notice("bad", h("p", {}, error.message), button("Try again", load)),
    );
    if (mine !== latest) return;
    slot.ariaBusy = null;
    fill(slot, content);
  };
}

/**
 * A form of filters that applies itself once typing pauses.
 * @param {(filters: URLSearchParams) => Promise<string>} apply gives what to announce
 * @param {...Child} controls
 */
export function filterForm(apply, ...controls) {
  let timer = 0;
  /** @param {Event} event */
  const changed = (event) => {
    event.preventDefault();
    clearTimeout(timer);
    timer = setTimeout(async () => announce(await apply(filtersOf(form))), 200);
  };
  const attributes = { class: "filters", role: "search", oninput: changed, onsubmit: changed };
  const form = h("form", attributes, ...controls);
  return form;
}

/** @param {HTMLFormElement} form */
function filtersOf(form) {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return new URLSearchParams(entries.filter(([, value]) => value));
}
