// The review page: takes a text or a file, lists what to check, and applies each step.

import { askAboutHidden, askAboutReadable, hiding } from "./dialogs.js";
import { ask, byId, element, groupBy } from "./elements.js";
import { Refusal, Review, fold } from "./review.js";
import { Sheet } from "./sheet.js";
import { language, say, switchLanguage, why } from "./words.js";

const MOST_MISSES_LISTED = 100;
const MOST_HIDDEN_LISTED = 300;
const sheet = new Sheet(choose);
let review = null;
let token = ""; // in memory only, like all else on this page

async function post(form) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch("v1/documents", { method: "POST", body: form, headers }).catch(() => null);
  if (!response) throw new Refusal(0);
  if (response.ok) return response.json();
  if (response.status === 401 && (await ask(byId("token-dialog")))) {
    token = byId("token").value.trim();
    byId("token").value = "";
    return post(form);
  }
  const { error = "", remedy = "" } = await response.json().catch(() => ({}));
  // A remedy that names an option of the command line is of no use on this page.
  const detail = remedy.includes(" --") ? error : `${error} ${remedy}`;
  throw new Refusal(response.status, [401, 503].includes(response.status) ? "" : detail);
}

function report(error) {
  const detail = element("div", { lang: "en", className: "quiet" }, error.message);
  byId("problem").replaceChildren(say(`failed${error.status}`) ?? say("failed"), detail);
}

async function begin(file, fields = {}) {
  if (byId("start").ariaBusy === "true") return;
  if (byId("places").checked) fields.kinds = "strict,organization,location";
  const next = new Review(file, fields, post);
  byId("problem").textContent = "";
  byId("working").textContent = say("working");
  byId("start").ariaBusy = "true";
  try {
    await next.settle();
    review = next;
    byId("status").textContent = "";
    byId("hidden-box").open = matchMedia("(width > 54rem)").matches;
    draw();
    scrollTo(0, 0);
    byId("misses-title").focus();
  } catch (error) {
    report(error);
  }
  byId("working").textContent = "";
  byId("start").ariaBusy = "false";
}

/** Draw what is known at once, and again when the service has answered. Say if all went well. */
async function update(said) {
  const current = review;
  byId("problem").textContent = "";
  byId("status").textContent = say("working");
  byId("sheet").ariaBusy = "true";
  draw();
  const error = await current.settle().catch((thrown) => thrown);
  byId("sheet").ariaBusy = "false";
  if (current !== review) return false;
  if (error) report(error);
  byId("status").textContent = error ? "" : said;
  draw();
  return !error;
}

function take(step) {
  if (!step) return;
  review.steps.push(step);
  review.anticipate(step.changed ?? [], step.placeholder);
  update(say(...step.said));
}

function undo() {
  const step = review?.steps.pop();
  if (step) update(say("didUndo", say(...step.said)));
}

async function choose(mark) {
  take(await (mark.placeholder ? askAboutHidden(review, mark) : askAboutReadable(review, [mark])));
}

function draw() {
  byId("start").hidden = Boolean(review);
  byId("review").hidden = byId("again").hidden = !review;
  sheet.draw(review);
  if (!review) return;
  const { marks, response } = review;
  drawMisses(marks.filter((mark) => !mark.placeholder));
  drawHidden(marks.filter((mark) => mark.placeholder));
  byId("name").textContent = review.fields.format ? say("pasted") : review.file.name;
  byId("removed").textContent = response.attachments_removed ? say("removed", response.attachments_removed) : "";
  byId("undo").ariaDisabled = String(!review.steps.length);
  byId("copy").hidden = !review.fields.format || !navigator.clipboard;
}

/** Replace a list's items, and keep the focus at the same place in it. */
function refill(list, items) {
  const buttons = () => [...list.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  list.replaceChildren(...items);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1) ?? byId("misses-title")).focus();
}

function drawMisses(misses) {
  const likeliestFirst = misses.sort((one, other) => other.score - one.score);
  const groups = [...groupBy(likeliestFirst, (mark) => fold(mark.words)).values()];
  byId("misses-title").textContent = groups.length ? say("missesTitle", groups.length) : say("noMissesTitle");
  byId("misses-help").textContent = say(groups.length ? "missesHelp" : "noMissesHelp");
  byId("unchecked").textContent = groups.length ? say("unchecked", groups.length) : "";
  refill(byId("misses"), groups.slice(0, MOST_MISSES_LISTED).map(missItem));
}

function missItem(marks) {
  const [mark] = marks;
  const [before, after] = review.around(mark);
  const button = (key, step) =>
    element("button", { ariaLabel: `${say(key)}: ${mark.words}`, onclick: () => take(step()) }, say(key));
  const hide = button("hide", () => hiding(review, marks, mark.kind, true));
  const leave = button("leave", () => ({ left: [fold(mark.words)], said: ["didLeave", mark.words] }));
  const goThere = { className: "plain", onclick: () => sheet.focus(mark) };
  return element(
    "li",
    {},
    element("button", goThere, before, element("b", {}, mark.words), after),
    element("p", { className: "quiet" }, why(mark), marks.length > 1 ? ` ×${marks.length}` : ""),
    element("div", { className: "row" }, hide, leave),
  );
}

function drawHidden(spans) {
  const groups = [...groupBy(spans, (mark) => mark.placeholder).values()];
  byId("hidden-title").textContent = say("hiddenTitle", groups.length);
  const items = groups.slice(0, MOST_HIDDEN_LISTED).map((marks) => {
    const spellings = [...new Set(marks.map((mark) => mark.words))].slice(0, 3).join(", ");
    const label = element("small", {}, `${marks[0].placeholder.slice(1, -1)} ×${marks.length}`);
    const goThere = { className: "plain", onclick: () => sheet.focus(marks[0]) };
    return element("li", {}, element("button", goThere, spellings, label));
  });
  refill(byId("hidden"), items);
}

function translate() {
  document.documentElement.lang = language;
  document.title = `${say("title")} · flisak-anon`;
  for (const one of document.querySelectorAll("[data-say]")) one.textContent = say(one.dataset.say);
  byId("language").lang = language === "pl" ? "en" : "pl";
  byId("status").textContent = "";
  draw();
}

function save(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function offerToHideSelection() {
  const button = byId("hide-selection");
  button.hidden = !review || !sheet.selected();
  if (button.hidden) return;
  const box = getSelection().getRangeAt(0).getBoundingClientRect();
  button.style.top = `${scrollY + box.bottom + 10}px`;
  button.style.left = `${scrollX + Math.min(box.left, innerWidth - button.offsetWidth - 16)}px`;
}

byId("start").onsubmit = (event) => {
  event.preventDefault();
  begin(new File([byId("text").value], "text.txt"), { format: "text" });
};
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  if (target.files.length) begin(target.files[0]);
  target.value = "";
};
// Left alone, a browser would open a dropped file in place of the page, and the review would be lost.
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  const { files } = event.dataTransfer;
  document.ondragleave();
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) byId("problem").textContent = say("oneFile");
  else if (!review?.steps.length || confirm(say("confirmAgain"))) begin(files[0]);
};

byId("find").onsubmit = async (event) => {
  event.preventDefault();
  const words = byId("phrase").value.trim();
  const places = words ? review.findReadable(words) : [];
  if (!places.length) return void (byId("status").textContent = say("notFound"));
  const step = await askAboutReadable(review, places);
  if (step) byId("phrase").value = "";
  take(step);
};
document.onselectionchange = offerToHideSelection;
byId("hide-selection").onmousedown = (event) => event.preventDefault(); // keeps the selection
byId("hide-selection").onclick = () => {
  const place = sheet.selected();
  getSelection().removeAllRanges();
  if (place) choose(place);
};
byId("undo").onclick = undo;
document.onkeydown = (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  const isTyping = event.target.matches("input, textarea") && event.target.value && event.target.type !== "checkbox";
  if (!isUndo || !review || isTyping || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  undo();
};
byId("preview").onchange = ({ target }) => byId("document").classList.toggle("preview", target.checked);

// Nothing leaves the page until the service has applied every correction.
byId("download").onclick = async () => (await update("")) && ask(byId("download-dialog"));
byId("copy").onclick = async () => {
  if (!(await update(""))) return;
  const text = new TextDecoder().decode(review.maskedBytes());
  navigator.clipboard.writeText(text).then(() => (byId("status").textContent = say("copied")), report);
};
byId("save-file").onclick = () => save(review.maskedBytes(), review.response.name);
byId("save-mapping").onclick = () => save(JSON.stringify(review.response.mapping), "mapping.json");
byId("save-labels").onclick = () => save(review.response.labels, "labels.jsonl");

byId("again").onclick = () => {
  if (review.steps.length && !confirm(say("confirmAgain"))) return;
  review = null;
  byId("problem").textContent = byId("text").value = "";
  draw();
  byId("text").focus();
};
byId("language").onclick = () => {
  switchLanguage();
  translate();
};
window.onbeforeunload = (event) => {
  if (review?.steps.length) event.preventDefault();
};
translate();
