// Making elements. Strings only ever become text nodes, so nothing in a document can be markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function fillSelect(select, labels) {
  select.replaceChildren(...labels.map((label, index) => new Option(label, index)));
}

/** Open a dialog, and return the value of the button that closed it: "" for Cancel and Escape. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  dialog.querySelector("input[required], .primary").focus();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/** Return a Map from each key to the items that have it. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
