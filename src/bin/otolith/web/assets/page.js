// Every page works without this. It adds results as you type, drafts that outlast a page, and keys.

const TYPING_PAUSE_MS = 120;
const RETRY_AFTER_MS = 10_000;
const DRAFT = "draft ";
const SENT = "sent";

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {string} text */
function alarm(text) {
  const paragraph = document.createElement("p");
  paragraph.className = "notice bad";
  paragraph.role = "alert";
  paragraph.textContent = text;
  return paragraph;
}

const unreachable = () => alarm(document.body.dataset.unreachable ?? "");

// Results without a reload

/** @type {WeakMap<Element, AbortController>} */
const pending = new WeakMap();

/**
 * Puts the results of the page at `address` in `target`, or else why there are none. What was
 * there never stays, since it would pass for the answer.
 * @param {HTMLElement} target
 * @param {string} address
 */
async function load(target, address) {
  pending.get(target)?.abort();
  const request = new AbortController();
  pending.set(target, request);
  target.ariaBusy = "true";
  try {
    const response = await fetch(address, { signal: request.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const results = page.getElementById("results");
    const reason = (page.querySelector("[role=alert]") ?? page.body).textContent?.trim();
    const fallback = () => (reason ? alarm(reason) : unreachable());
    target.replaceChildren(...(results ? results.childNodes : [fallback()]));
    // Its links carry the project and the filters.
    const header = target.id === "results" && page.querySelector("header");
    if (header) document.querySelector("header")?.replaceWith(header);
    prepare(target);
  } catch {
    if (request.signal.aborted) return;
    target.replaceChildren(unreachable());
  }
  target.ariaBusy = null;
}

/** @param {HTMLFormElement} form */
function answerWhileTyping(form) {
  let timer = 0;
  const answer = () => {
    clearTimeout(timer);
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const query = new URLSearchParams(fields.filter(([, value]) => value !== ""));
    const address = `${form.getAttribute("action")}?${query}`;
    const [results] = all("#results");
    history.replaceState(null, "", address);
    document.getElementById("notices")?.replaceChildren();
    if (results) load(results, address);
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(answer, TYPING_PAUSE_MS);
  };
  form.addEventListener("input", (event) => {
    if (event.target instanceof HTMLSelectElement) answer();
    // While an input method is composing, the field holds pinyin and not yet the query.
    else if (!event.isComposing) soon();
  });
  form.addEventListener("compositionend", soon);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer();
  });
}

// Drafts

/** @param {HTMLElement} form */
function fieldsOf(form) {
  const fields = all("textarea, select, input:not([type=hidden])", form);
  return /** @type {HTMLInputElement[]} */ (fields);
}

/** @param {HTMLInputElement} field */
const typedIn = (field) => (field.type === "checkbox" ? field.checked : field.value);

/**
 * What each field held when it was served.
 * @type {WeakMap<Element, string | boolean>}
 */
const served = new WeakMap();

/** @param {HTMLElement} form */
function keepDraft(form) {
  const changed = fieldsOf(form).filter((field) => typedIn(field) !== served.get(field));
  const draft = Object.fromEntries(changed.map((field) => [field.name, typedIn(field)]));
  sessionStorage.removeItem(DRAFT + form.dataset.draft);
  if (changed.length > 0) sessionStorage.setItem(DRAFT + form.dataset.draft, JSON.stringify(draft));
}

/** @param {HTMLElement} form */
function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT + form.dataset.draft) ?? "{}");
  for (const field of fieldsOf(form)) {
    served.set(field, typedIn(field));
    const typed = draft[field.name];
    if (typed === undefined || typed === typedIn(field)) continue;
    if (typeof typed === "boolean") field.checked = typed;
    else field.value = typed;
    field.closest("details")?.setAttribute("open", "");
  }
}

/** A draft goes only once the page says that it was saved, or that something was erased. */
function discardSavedDrafts() {
  if (all("[data-erased]").length > 0) sessionStorage.clear();
  if (all("[data-saved]").length > 0) {
    for (const name of JSON.parse(sessionStorage.getItem(SENT) ?? "[]")) {
      sessionStorage.removeItem(DRAFT + name);
    }
  }
  sessionStorage.removeItem(SENT);
}

// Sending a form

/** The forms of the entries that are selected in Review. */
const pickedForms = () => all(".entry:has(> :checked) form");

/** @param {FormData} data */
function addMendedTexts(data) {
  for (const form of pickedForms()) {
    for (const field of fieldsOf(form).filter((one) => typedIn(one) !== served.get(one))) {
      data.set(`text.${form.dataset.draft}`, field.value);
    }
  }
}

/** @type {"no" | "checking" | "yes"} */
let sending = "no";

/**
 * Sends a form once, and only if the server is there: the browser's own error page would take the
 * place of what was typed.
 * @param {SubmitEvent} event
 * @param {HTMLFormElement} form
 */
async function send(event, form) {
  if (sending === "checking" && form.dataset.checked) {
    sending = "yes";
    delete form.dataset.checked;
    // The reader may stop the page from loading. The server acts only once in any case.
    setTimeout(() => {
      [sending, form.ariaBusy] = ["no", null];
    }, RETRY_AFTER_MS);
    return;
  }
  event.preventDefault();
  if (sending !== "no") return;
  sending = "checking";
  const icon = all("link[rel=icon]")[0]?.getAttribute("href") ?? "";
  const response = await fetch(icon, { method: "HEAD" }).catch(() => undefined);
  if (!response?.ok) {
    sending = "no";
    document.getElementById("notices")?.replaceChildren(unreachable());
    return;
  }
  const sent = form.id === "picked" ? pickedForms() : [form];
  sessionStorage.setItem(SENT, JSON.stringify(sent.map((one) => one.dataset.draft)));
  form.dataset.checked = "yes";
  form.ariaBusy = "true";
  form.requestSubmit(event.submitter);
}

// Keys

/**
 * Moves to the next or previous review entry, result or line.
 * @param {number} step
 */
function move(step) {
  const lists = document.activeElement?.closest(".numbered")
    ? [".number"]
    : [".entry", ".query, #results a.text"];
  const stops = lists.map((list) => all(list)).find((list) => list.length > 0) ?? [];
  const holdsFocus = (/** @type {Element} */ stop) =>
    stop.contains(document.activeElement) || stop.closest(".chosen:focus");
  const next = stops[stops.findIndex(holdsFocus) + step];
  if (stops.length > 1) next?.focus();
  return stops.length > 1 && next !== undefined;
}

/**
 * The heat map is one stop for Tab. The arrows lead to the nearest day that holds anything.
 * @param {HTMLElement} day
 * @param {string} key
 */
function moveInHeatMap(day, key) {
  const step = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 }[key];
  if (!step) return false;
  const wanted = Number(day.dataset.day) + step;
  const days = all(".heat a");
  const next =
    step > 0
      ? days.find((other) => Number(other.dataset.day) >= wanted)
      : days.findLast((other) => Number(other.dataset.day) <= wanted);
  if (next) {
    [day.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }
  return true;
}

/**
 * Presses the control that has this key: in the entry that has the focus, or outside all entries.
 * @param {string} key
 */
function press(key) {
  const entry = document.activeElement?.closest(".entry");
  const control = all("[data-key]").find(
    (one) => one.dataset.key === key && [entry, null].includes(one.closest(".entry")),
  );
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
  } else if (event.key === "Enter" && !event.shiftKey && field.dataset.enter && details) {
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
  const { key } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return false;
  if (target instanceof HTMLTextAreaElement) return keyInText(event, target);
  if (target.dataset.day && moveInHeatMap(target, key)) return true;
  const inField = target.matches("select, input:not([type=checkbox])");
  if (key === "ArrowDown" || key === "ArrowUp") {
    return (!inField || target.matches(".query")) && move(key === "ArrowDown" ? 1 : -1);
  }
  // A held key would rule on entries that nobody has read.
  if (inField || event.repeat) return false;
  if (key === "/" && all(".query").length > 0) all(".query")[0]?.focus();
  else if (key === "/") all("nav a[href^='/search']")[0]?.click();
  else if (key === "n") all("header .add")[0]?.click();
  else return press(key);
  return true;
}

// Setting up

/** @param {ParentNode} part What has just been put on the page. */
function prepare(part) {
  for (const form of all("[data-draft]", part)) restoreDraft(form);
  for (const box of all("[data-load]", part)) load(box, box.dataset.load ?? "");
  for (const map of all(".heat", part)) {
    map.scrollLeft = map.scrollWidth;
    for (const day of all("a", map).slice(0, -1)) day.tabIndex = -1;
  }
  for (const graph of all(".graph", part)) {
    graph.scrollLeft = (graph.scrollWidth - graph.clientWidth) / 2;
  }
}

document.addEventListener("keydown", (event) => handle(event) && event.preventDefault());
document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method === "post") send(event, form);
});
document.addEventListener("formdata", (event) => {
  if (event.target === document.getElementById("picked")) addMendedTexts(event.formData);
});
document.addEventListener("input", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.form?.dataset.draft) keepDraft(field.form);
  if ("all" in field.dataset && field.form) {
    for (const box of all(".entry > input")) Object.assign(box, { checked: field.checked });
  }
});
document.addEventListener("reset", (event) => {
  sessionStorage.removeItem(DRAFT + /** @type {HTMLElement} */ (event.target).dataset.draft);
});
document.addEventListener("click", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  // The next page can arrive between the two clicks of a double one, with a button in the same place.
  if (event.detail > 1 && target.closest("form[method=post] button")) event.preventDefault();
  if (target instanceof HTMLAnchorElement && target.matches(".language")) {
    target.hash = location.hash;
  }
});
// A page that Back brings out of the browser's cache would show memory as it was.
addEventListener("pageshow", (event) => event.persisted && location.reload());

discardSavedDrafts();
prepare(document);
for (const form of document.forms) {
  if ("live" in form.dataset) answerWhileTyping(form);
}
for (const query of /** @type {HTMLInputElement[]} */ (all(".query[autofocus]"))) {
  query.setSelectionRange(query.value.length, query.value.length);
}

// After a ruling, the entry that took its place.
const entries = all(".entry");
const at = Number(new URLSearchParams(location.search).get("at"));
(entries[at] ?? entries.at(-1))?.focus({ preventScroll: at === 0 });
