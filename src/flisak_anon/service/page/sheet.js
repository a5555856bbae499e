// The document with its marks. It is one stop for the Tab key, and arrows move between the marks.

import { byId, element } from "./elements.js";
import { placeName } from "./places.js";
import { kindName, language, say, why } from "./words.js";

const PASSAGES_AT_ONCE = 1500;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export class Sheet {
  #root = byId("document");
  #marks = new WeakMap();
  #paragraphs = [];
  #drawnAs = [];
  #review = null;
  #shown = 0;
  #language = "";

  /** `onChoose` is given the mark that the reviewer clicked or pressed Enter on. */
  constructor(onChoose) {
    this.#root.addEventListener("click", ({ target }) => {
      const mark = this.#marks.get(target.closest("mark"));
      if (mark && getSelection().isCollapsed) onChoose(mark);
    });
    this.#root.addEventListener("keydown", (event) => {
      const mark = this.#marks.get(event.target);
      if (!mark || event.shiftKey || event.altKey) return;
      const all = [...this.#root.querySelectorAll("mark")];
      if (event.key in STEPS) all[all.indexOf(event.target) + STEPS[event.key]]?.focus();
      else if (event.key === "Enter" || event.key === " ") onChoose(mark);
      else return;
      event.preventDefault();
    });
    this.#root.addEventListener("focusin", ({ target }) => this.#makeTabStop(target));
    byId("more").onclick = () => this.#showUpTo(this.#shown);
  }

  /** Draw the passages whose marks have changed. */
  draw(review) {
    const focused = this.#marks.get(document.activeElement);
    if (review !== this.#review) this.#shown = PASSAGES_AT_ONCE;
    if (review !== this.#review || language !== this.#language) {
      [this.#review, this.#language, this.#paragraphs, this.#drawnAs] = [review, language, [], []];
      for (const id of ["content", "formatting"]) byId(id).replaceChildren();
      byId("formatting-box").open = false;
    }
    if (!review) return;
    const left = review.left();
    for (const [index, passage] of review.passages.slice(0, this.#shown).entries()) {
      const marks = review.marksOf(passage, left);
      const state = JSON.stringify(marks);
      this.#paragraphs[index] ??= this.#addParagraph(passage);
      if (state !== this.#drawnAs[index]) this.#fill(this.#paragraphs[index], passage.text, marks);
      this.#drawnAs[index] = state;
      // A mark is never folded away, since the reviewer must be able to reach it.
      if (passage.is_formatting && marks.length) byId("formatting-box").open = true;
    }
    const rest = review.passages.length - this.#shown;
    Object.assign(byId("more"), { hidden: rest <= 0, textContent: say("more", rest) });
    if (focused && !this.#root.contains(document.activeElement)) this.focus(focused, { preventScroll: true });
    if (!this.#root.querySelector("[tabindex='0']")) this.#makeTabStop(this.#root.querySelector("mark"));
  }

  /** Put the focus on a mark, or on the nearest one if it is gone. */
  focus({ passage, start }, options) {
    this.#showUpTo(passage);
    if (this.#review.passages[passage].is_formatting) byId("formatting-box").open = true;
    const all = [...this.#root.querySelectorAll("mark")];
    const find = (test) => all.find((one) => test(this.#marks.get(one)));
    const inPassage = find((one) => one.passage === passage && one.end > start);
    const nearest = inPassage ?? find((one) => one.passage > passage) ?? all.at(-1);
    (nearest ?? byId("undo")).focus(options);
  }

  /** Return the place of the words that are selected within one passage, or null. */
  selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.#root.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const passage = this.#paragraphs.findIndex((one) => one.contains(range.startContainer));
    if (passage < 0) return null;
    const before = new Range();
    before.setStart(this.#paragraphs[passage], 0);
    before.setEnd(range.startContainer, range.startOffset);
    const from = before.toString().length;
    const chosen = this.#review.passages[passage].text.slice(from, from + range.toString().length);
    const words = chosen.trim();
    const start = from + chosen.indexOf(words);
    return words && words.length <= 1000 ? { passage, start, end: start + words.length, words } : null;
  }

  #showUpTo(passage) {
    if (passage < this.#shown) return;
    this.#shown = passage + PASSAGES_AT_ONCE;
    this.draw(this.#review);
  }

  #addParagraph({ title, place, label, is_formatting }) {
    const section = byId(is_formatting ? "formatting" : "content");
    const heading = is_formatting ? "" : [title, place].filter(Boolean).map(placeName).join(" · ");
    if (section.lastChild?.dataset.heading !== heading) {
      const headings = heading ? [element("h3", {}, heading)] : [];
      section.append(element("div", { className: "group" }, ...headings, element("div")));
      section.lastChild.dataset.heading = heading;
    }
    const paragraph = element("p", { className: "passage", dir: "auto" });
    if (label && label.toLowerCase() !== place.toLowerCase()) paragraph.dataset.label = label;
    return section.lastChild.lastChild.appendChild(paragraph);
  }

  #fill(paragraph, text, marks) {
    const pieces = new DocumentFragment();
    let position = 0;
    for (const [index, mark] of marks.entries()) {
      // A near miss that is partly hidden gives way to the span.
      const givesWay = !mark.placeholder && marks[index + 1]?.start < mark.end;
      if (mark.start < position || givesWay) continue;
      pieces.append(text.slice(position, mark.start), this.#markElement(mark));
      position = mark.end;
    }
    paragraph.replaceChildren(pieces, text.slice(position));
  }

  #markElement(mark) {
    const title = `${kindName(mark.kind)}. ${why(mark)}`;
    const made = element("mark", { tabIndex: -1, title }, element("span", {}, mark.words));
    const label = mark.placeholder?.slice(1, -1);
    if (label) made.dataset.placeholder = label;
    else made.className = "miss";
    made.setAttribute("role", "button");
    made.setAttribute("aria-label", say(label ? "markHidden" : "markMiss", mark.words, label));
    this.#marks.set(made, mark);
    return made;
  }

  #makeTabStop(mark) {
    this.#root.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    mark?.setAttribute("tabindex", 0);
  }
}
