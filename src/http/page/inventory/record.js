// The form that records a movement by hand.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, field, select } from "../lib/widgets.js";

/** @import { Item } from "../types.js" */

export const MOVEMENTS = "api/inventory/movements";

const KINDS = [
  ["delivery", "Delivered"],
  ["sale", "Sold"],
  ["waste", "Wasted"],
  ["count", "Counted"],
  ["transfer", "Moved"],
  ["return", "Returned to us"],
  ["reserve", "Put aside"],
  ["release", "Released"],
  ["order", "Ordered"],
];
const MAY_BE_DATED = ["delivery", "count", "return"];
const MAY_START_A_PLACE = [...MAY_BE_DATED, "order"];
const ELSEWHERE = "elsewhere";
const LARGEST_QUANTITY = 1e12;

/**
 * @param {Item} item
 * @param {Element} slot where a failure is said
 * @param {(item: Item) => void} recorded
 */
export function movementForm(item, slot, recorded) {
  const kind = select([["", "Choose…"], ...KINDS], "");
  const amount = h("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
  const date = h("input", { type: "date", max: "9999-12-31" });
  const note = h("input", { type: "text", maxlength: 1000 });
  const [from, to] = [placeControl(item, "Location"), placeControl(item, "Destination")];
  const amountField = field("Quantity", amount);
  const dateField = field("Best before (optional)", date);

  const arrange = () => {
    const label = kind.value === "count" ? "Quantity counted" : "Quantity";
    fill(amountField.children[0], item.unit ? `${label} (${item.unit})` : label);
    from.arrange(true, MAY_START_A_PLACE.includes(kind.value));
    to.arrange(kind.value === "transfer", true);
    dateField.hidden = !MAY_BE_DATED.includes(kind.value);
  };
  const movement = () => {
    if (!kind.value) throw new Error('Choose under "What happened".');
    const quantity = quantityOf(amount.value, kind.value);
    if (!dateField.hidden && !date.validity.valid) {
      throw new Error('Complete the date under "Best before", or clear it.');
    }
    return {
      product: item.id,
      kind: kind.value,
      quantity,
      location: from.chosen(),
      toLocation: kind.value === "transfer" ? to.chosen() : undefined,
      expiresOn: (!dateField.hidden && date.value) || undefined,
      note: note.value,
    };
  };
  let attempt = { body: "", key: "" };
  const record = async () => {
    const body = movement();
    // Pressing again after a lost reply sends the same key, so it is recorded once.
    if (attempt.body !== JSON.stringify(body)) {
      attempt = { body: JSON.stringify(body), key: newKey() };
    }
    const receipt = await post(MOVEMENTS, body, { "Idempotency-Key": attempt.key });
    recorded(receipt.product);
  };

  const submit = action("Record", slot, record, { kind: "primary" });
  submit.type = "submit";
  const fields = [
    field("What happened", kind),
    amountField,
    ...from.fields,
    ...to.fields,
    dateField,
  ];
  const about = { class: "stack", novalidate: true, onchange: arrange };
  const form = h(
    "form",
    { ...about, onsubmit: (event) => event.preventDefault() },
    h("div", "mapping", fields),
    field("Note (optional)", note),
    h("div", "actions", submit),
  );
  arrange();
  return form;
}

/**
 * A menu of the product's locations. A new one is typed only on purpose, since a slip would split
 * the stock.
 * @param {Item} item
 * @param {"Location" | "Destination"} label
 */
function placeControl({ locations }, label) {
  const isDestination = label === "Destination";
  const known = locations.flatMap(({ location }, index) =>
    location || !isDestination ? [[String(index), location ?? "No location"]] : [],
  );
  const mustChoose = isDestination || known.length !== 1;
  const elsewhere = h("option", { value: ELSEWHERE }, "Somewhere else…");
  const menu = select(mustChoose ? [["", "Choose…"], ...known] : known, "");
  const name = h("input", { type: "text", maxlength: 200 });
  const nameLabel = `Name of the ${label.toLowerCase()}`;
  const fields = [field(label, menu), field(nameLabel, name)];

  /** @type {(shown: boolean, mayBeNew: boolean) => void} */
  const arrange = (shown, mayBeNew) => {
    if (!mayBeNew) elsewhere.remove();
    else if (!elsewhere.parentNode) menu.append(elsewhere);
    fields[0].hidden = !shown;
    fields[1].hidden = !shown || menu.value !== ELSEWHERE;
  };
  const chosen = () => {
    if (!menu.value) throw new Error(`Choose a place under "${label}".`);
    if (menu.value !== ELSEWHERE) return locations[Number(menu.value)].location;
    if (!name.value.trim()) throw new Error(`Fill in "${nameLabel}".`);
    return name.value;
  };
  return { fields, arrange, chosen };
}

/**
 * A comma is refused: "1,500" is two different numbers to different people.
 * @param {string} typed
 * @param {string} kind
 */
function quantityOf(typed, kind) {
  const text = typed.trim().replace(/^\./, "0.");
  if (!/^\d+(\.\d{1,9})?$/.test(text)) {
    throw new Error("Write the quantity as a number such as 12 or 1.5, with no comma or sign.");
  }
  if (Number(text) > LARGEST_QUANTITY)
    throw new Error("That quantity is too large. Is it a barcode?");
  if (Number(text) === 0 && kind !== "count") throw new Error("The quantity must be above zero.");
  return text;
}

/** `crypto.randomUUID` is missing over plain HTTP. */
function newKey() {
  return `page-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
}
