// Every page works without this. It adds results as you type, and the keys.

const TYPING_PAUSE_MS = 120;

/** @type {AbortController | undefined} */
let pending;

/**
 * Puts the results of the page at `address` in place of this one's.
 * @param {string} address
 */
async function load(address) {
  pending?.abort();
  pending = new AbortController();
  try {
    const response = await fetch(address, { signal: pending.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.getElementById("results") ?? page.querySelector("[role=alert]");
    const language = page.querySelector("a.language");
    if (language && address === location.pathname + location.search) {
      document.querySelector("a.language")?.replaceWith(language);
    }
    if (fresh) document.getElementById("results")?.replaceChildren(...fresh.childNodes);
  } catch {
    // A newer request took over, or the server has stopped. What is shown stays.
  }
}

/** @param {HTMLFormElement} form */
function answerWhileTyping(form) {
  let timer = 0;
  const answer = () => {
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const query = new URLSearchParams(fields.filter(([, value]) => value !== ""));
    const address = `${form.getAttribute("action")}?${query}`;
    history.replaceState(null, "", address);
    load(address);
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(answer, TYPING_PAUSE_MS);
  };
  // While an input method is composing, the field holds pinyin and not yet the query.
  form.addEventListener("input", (event) => event.isComposing || soon());
  form.addEventListener("compositionend", soon);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Moves to the next or previous review entry or result.
 * @param {number} step
 */
function move(step) {
  const entries = all(".entry");
  const stops = entries.length > 0 ? entries : all(".query, #results a.text");
  const next = stops[stops.findIndex((stop) => stop.contains(document.activeElement)) + step];
  if (stops.length > 1) next?.focus();
  return stops.length > 1 && next !== undefined;
}

/**
 * Presses the control that has this key, in the entry that has the focus.
 * @param {string} key
 */
function press(key) {
  const within = all(".entry").length > 0 ? document.activeElement?.closest(".entry") : document;
  const control = within ? all("[data-key]", within).find((one) => one.dataset.key === key) : null;
  control?.click();
  control?.closest("details[open]")?.querySelector("textarea")?.focus();
  return Boolean(control);
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLTextAreaElement} field
 */
function keyInText(event, field) {
  const details = field.closest("details");
  if (event.key === "Escape" && details) {
    details.open = false;
    details.querySelector("summary")?.focus();
  } else if (
    event.key === "Enter" &&
    !event.shiftKey &&
    !event.isComposing &&
    field.dataset.enter &&
    details
  ) {
    details.querySelector("button")?.click();
  } else {
    return false;
  }
  return true;
}

/**
 * Says whether the key was ours.
 * @param {KeyboardEvent} event
 */
function handle(event) {
  const { key, target } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (target instanceof HTMLTextAreaElement) return keyInText(event, target);
  const inField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (key === "ArrowDown" || key === "ArrowUp") {
    return (!inField || target.matches(".query")) && move(key === "ArrowDown" ? 1 : -1);
  }
  // A held key would rule on entries that nobody has read.
  if (inField || event.repeat) return false;
  if (key !== "/") return press(key);
  const [query] = all(".query");
  if (query) query.focus();
  else all("nav a[href^='/search']")[0]?.click();
  return true;
}

document.addEventListener("keydown", (event) => handle(event) && event.preventDefault());
for (const form of document.forms) {
  if ("live" in form.dataset) answerWhileTyping(form);
}
for (const { dataset } of all("[data-load]")) load(dataset.load ?? "");
for (const map of all(".heat")) map.scrollLeft = map.scrollWidth;
for (const graph of all(".graph")) graph.scrollLeft = (graph.scrollWidth - graph.clientWidth) / 2;

// After a ruling, the entry that took its place.
const entries = all(".entry");
const at = Number(new URLSearchParams(location.search).get("at"));
(entries[at] ?? entries.at(-1))?.focus();
