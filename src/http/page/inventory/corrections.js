// How the user says that a file is to be read.

/** These decide which columns there are. */
const RESHAPING = ["sheet", "encoding", "noHeader"];

/** What the user has said about a file. Whatever is left unsaid, the service guesses. */
export class Corrections {
  /** @type {Map<string, string[]>} a field's columns; an empty name leaves the field unread */
  columns = new Map();
  /** @type {Map<string, string>} */
  options = new Map();

  /** @type {string[]} each OLD=NEW */
  renames = [];

  get kind() {
    return this.options.get("kind");
  }

  /** @param {string} kind */
  setKind(kind) {
    // The columns of sales mean other things than those of stock.
    if ((kind === "sales") !== (this.kind === "sales")) {
      this.columns.clear();
      this.renames = [];
      for (const option of ["forgetMapping", "deduct", "again", "location"])
        this.options.delete(option);
    }
    this.options.set("kind", kind);
  }

  /**
   * @param {string} option
   * @param {string} value empty to leave it to the service
   */
  set(option, value) {
    if (RESHAPING.includes(option)) {
      this.columns.clear();
      this.options.delete("forgetMapping");
    }
    this.options.set(option, value);
  }

  /** @param {{ field: string, column: string }[]} entries several for one field are its locations */
  accept(entries) {
    for (const { field } of entries) {
      const own = entries.filter((entry) => entry.field === field);
      this.columns.set(
        field,
        own.map((entry) => entry.column),
      );
    }
  }

  /** @param {string[]} map the entries that the service remembered, as FIELD=COLUMN */
  recall(map) {
    const split = map.map((entry) => entry.split(/=(.*)/s));
    this.accept(split.map(([field, column]) => ({ field, column })));
    // From here on this is the whole truth, also where the user takes every entry back.
    if (map.length > 0) this.options.set("forgetMapping", "true");
  }

  query() {
    const query = new URLSearchParams([...this.options].filter(([, value]) => value));
    for (const [name, columns] of this.columns) {
      for (const column of columns) query.append("map", `${name}=${column}`);
    }
    for (const rename of this.renames) query.append("renameLocation", rename);
    return query;
  }
}
