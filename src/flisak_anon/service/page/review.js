// One file under review: its corrections, and the service's latest response to them.
//
// The service counts in code points and JavaScript in UTF-16 units, where an emoji takes two.
// Offsets are converted in this file alone. Everywhere else they are JavaScript's.

export class Refusal extends Error {
  constructor(status, detail = "") {
    super(detail);
    this.status = status;
  }
}

export const fold = (words) => words.toLowerCase().replace(/\s+/g, " ");

/** Give a passage one list of marks: its spans, and its near misses. */
function withMarks(passage, index) {
  const { text } = passage;
  let toUnits = (point) => point;
  if (/[\u{10000}-\u{10ffff}]/u.test(text)) {
    const units = [0];
    for (const character of text) units.push(units.at(-1) + character.length);
    toUnits = (point) => units[point];
  }
  const marks = [...passage.spans, ...passage.near_misses].map((found) => {
    const [start, end] = [toUnits(found.start), toUnits(found.end)];
    return { ...found, passage: index, start, end, words: text.slice(start, end) };
  });
  return { ...passage, marks };
}

export class Review {
  /** What the reviewer did: each step has corrections, or near misses that may stay readable. */
  steps = [];
  passages = [];
  response = null;
  #answered = [];
  #request = null;

  /** `post` sends a form to the service, and returns its JSON or throws a Refusal. */
  constructor(file, fields, post) {
    Object.assign(this, { file, fields, post });
  }

  /** Return a correction of the one occurrence that a mark covers. */
  correctionAt(action, { passage, start, words }, kind) {
    const points = [...this.passages[passage].text.slice(0, start)].length;
    return { action, text: words, kind, at: { passage, start: points } };
  }

  /** Return a passage's marks in order, less the near misses that were left on purpose. */
  marksOf(passage, left = this.left()) {
    const spans = passage.marks.filter((mark) => mark.placeholder);
    const misses = passage.marks.filter((mark) => !mark.placeholder && !left.has(fold(mark.words)));
    return [...spans, ...misses].sort((one, other) => one.start - other.start);
  }

  left() {
    return new Set(this.steps.flatMap((step) => step.left ?? []));
  }

  get marks() {
    const left = this.left();
    return this.passages.flatMap((passage) => this.marksOf(passage, left));
  }

  /** Show a correction of these marks at once. A large PDF takes the service a while. */
  anticipate(marks, placeholder) {
    for (const mark of marks) {
      const passage = this.passages[mark.passage];
      passage.marks = passage.marks.filter((old) => old.end <= mark.start || old.start >= mark.end);
      if (placeholder) passage.marks.push({ ...mark, placeholder, reason: "list", left_because: "" });
    }
  }

  /** Wait until `response` holds every correction. One request is under way at a time. */
  settle() {
    this.#request ??= this.#catchUp().finally(() => (this.#request = null));
    return this.#request;
  }

  async #catchUp() {
    const corrections = (steps) => JSON.stringify(steps.flatMap((step) => step.corrections ?? []));
    try {
      while (!this.response || corrections(this.steps) !== corrections(this.#answered)) {
        const steps = [...this.steps];
        this.response = await this.post(this.#form(corrections(steps)));
        this.#answered = steps;
      }
    } catch (error) {
      // The page must not show a correction that the file lacks.
      this.steps = [...this.#answered];
      throw error;
    } finally {
      this.passages = this.response?.passages.map(withMarks) ?? [];
    }
  }

  #form(corrections) {
    const form = new FormData();
    const fields = { ...this.fields, file: this.file, corrections, include: "spans,mapping,labels" };
    for (const [key, value] of Object.entries(fields)) form.append(key, value);
    return form;
  }

  maskedBytes() {
    const binary = atob(this.response.content);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    return bytes;
  }

  /** Return each place where some words stand and are not wholly hidden, up to `most`. */
  findReadable(words, most = 200) {
    const escaped = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
    const pattern = new RegExp(escaped, "giu");
    const found = [];
    for (const [passage, { text, marks }] of this.passages.entries()) {
      for (const { 0: match, index: start } of text.matchAll(pattern)) {
        const end = start + match.length;
        if (marks.some((mark) => mark.placeholder && mark.start <= start && end <= mark.end)) continue;
        if (found.push({ passage, start, end, words: match }) === most) return found;
      }
    }
    return found;
  }

  /** Say whether a place begins or ends inside a word or a number. */
  isInsideWord({ passage, start, end }) {
    const { text } = this.passages[passage];
    const splits = (at) => at > 0 && /^(\p{L}{2}|\p{N}{2})$/u.test(text.slice(at - 1, at + 1));
    return splits(start) || splits(end);
  }

  /** Return a few words from before a place, and a few from after it, as they will be shared. */
  around({ passage, start, end }, reach = 36) {
    const { text, marks } = this.passages[passage];
    const hidden = marks.filter((mark) => mark.placeholder).sort((one, other) => one.start - other.start);
    const masked = (from, to) => {
      let [result, position] = ["", from];
      for (const mark of hidden.filter((one) => one.end > from && one.start < to)) {
        result += text.slice(position, Math.max(position, mark.start)) + mark.placeholder;
        position = mark.end;
      }
      return result + text.slice(position, to);
    };
    const [before, after] = [masked(Math.max(0, start - reach), start), masked(end, end + reach)];
    return [
      start > reach ? `…${before.replace(/^\S*\s/, "")}` : before,
      end + reach < text.length ? `${after.replace(/\s\S*$/, "")}…` : after,
    ];
  }
}
