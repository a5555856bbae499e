// The questions that turn a click into a step. Each returns null if the reviewer cancels.
//
// A step has the corrections to send, the marks that they change, and what to say about it.

import { ask, byId, fillSelect, groupBy } from "./elements.js";
import { fold } from "./review.js";
import { kindName, say, why } from "./words.js";

const KINDS = [
  "PERSON", "ADDRESS", "DATE_TIME", "PHONE", "EMAIL", "PESEL", "IBAN", "ORGANIZATION", "LOCATION", "CUSTOM",
];

/** Return the step that hides some places, and with `everywhere` all other forms of the words. */
export function hiding(review, places, kind, everywhere) {
  const { words } = places[0];
  // The service finds whole words by itself. Any other place it must be told.
  const told = everywhere ? places.filter((one, at) => !at || review.isInsideWord(one)) : places;
  const corrections = told.map((place) => review.correctionAt("hide", place, kind));
  if (everywhere) corrections.push({ action: "hide", text: words, kind });
  const changed = places.map((place) => ({ ...place, kind }));
  return { corrections, changed, placeholder: `<${kind}>`, said: ["didHide", words] };
}

/** Ask how to hide readable words. `places` are those that the reviewer may mean. */
export async function askAboutReadable(review, places) {
  const whole = places.filter((place) => !review.isInsideWord(place));
  if (whole.length) places = whole;
  const [first] = places;
  const likeliest = first.kind ?? (/^[^\d@]+$/.test(first.words) ? "PERSON" : "CUSTOM");
  const kinds = [...new Set([...KINDS, likeliest])];
  byId("readable-words").textContent = first.words;
  byId("readable-why").textContent = first.left_because ? why(first) : "";
  fillSelect(byId("kind"), kinds.map(kindName));
  byId("kind").value = kinds.indexOf(likeliest);
  fillSelect(byId("which"), places.map((place) => review.around(place, 24).join(place.words)));
  const everywhere = Object.assign(byId("hide-all"), { checked: true });
  everywhere.onchange = () => (byId("which-box").hidden = everywhere.checked || places.length < 2);
  everywhere.onchange();
  if (!(await ask(byId("readable-dialog")))) return null;
  const chosen = everywhere.checked ? places : [places[byId("which").value]];
  return hiding(review, chosen, kinds[byId("kind").value], everywhere.checked);
}

/** Say why a mark is hidden, and ask whether to show it, or to join it to another. */
export async function askAboutHidden(review, mark) {
  const ofItsKind = review.marks.filter((one) => one.placeholder && one.kind === mark.kind);
  const alike = ofItsKind.filter((one) => fold(one.words) === fold(mark.words));
  const others = [...groupBy(ofItsKind, (one) => one.placeholder).values()]
    .map(([one]) => one)
    .filter((one) => one.placeholder !== mark.placeholder && fold(one.words) !== fold(mark.words));
  const words = mark.words.split(/\s+/);
  byId("hidden-words").textContent = mark.words;
  byId("hidden-why").textContent = `${kindName(mark.kind)}, ${mark.placeholder}. ${why(mark)}`;
  const everywhere = Object.assign(byId("show-all"), { checked: false });
  everywhere.nextSibling.textContent = say("showAll", alike.length);
  everywhere.parentNode.hidden = alike.length < 2;
  fillSelect(byId("part"), words);
  byId("part-box").hidden = words.length < 2 || !/\p{L}/u.test(mark.words);
  fillSelect(byId("same"), others.map((one) => `${one.words} ${one.placeholder}`));
  byId("join-box").hidden = !others.length;

  const choice = await ask(byId("hidden-dialog"));
  if (!choice) return null;
  if (choice === "join") {
    const other = others[byId("same").value].words;
    const corrections = [{ action: "join", text: mark.words, same_as: other }];
    return { corrections, said: ["didJoin", mark.words, other] };
  }
  const marks = everywhere.checked ? alike : [mark];
  const places = choice === "part" ? marks.map((one) => wordOf(one, byId("part").value)) : marks;
  const corrections = places.map((place) => review.correctionAt("show", place));
  const shown = choice === "part" ? words[byId("part").value] : mark.words;
  return { corrections, changed: choice === "part" ? [] : marks, said: ["didShow", shown] };
}

function wordOf(mark, index) {
  const word = [...mark.words.matchAll(/\S+/g)][index];
  return { passage: mark.passage, start: mark.start + word.index, words: word[0] };
}
