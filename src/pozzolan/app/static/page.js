// Keeps each part of the page true to the inputs that made it. All HTML comes from the server.
//
//   data-from, data-on   A part, the address that fills it, and the events that outdate it.
//   data-result          A part that a button fills. Any change empties it.
//   data-resets          A part whose inputs belong to one file. A new file empties it.
//   data-fires           The events of the inputs within. Every change is also an "edit".
//   data-into            The part that a button's or a list's answer goes into.
//   data-sets            Values that a button puts into the form.
//   data-again           Marks an answer that is asked for again shortly.
//   data-sample          A file that the server has, which a button chooses.
//   data-trained, -moved Mark an answer after which the list of models has changed.
//
// An outdated part is aria-busy, which greys it out at once, until its new content is there.

const POLL_MS = 500;
const FAULT = "That failed through a fault in Pozzolan. The app's terminal has the details.";
const NO_ANSWER = "Pozzolan does not answer. Start it again, and then change any entry or reload this page.";
const model = document.getElementById("model");
const trouble = document.getElementById("trouble");
const tabs = new Map();

function report(text) {
  trouble.textContent = text;
  trouble.hidden = !text;
}

async function ask(address, options) {
  const response = await fetch(address, options);
  if (!response.ok && response.status !== 422) throw new Error(`${response.status}`);
  const text = await response.text();
  report("");
  return text;
}

function explain(error) {
  report(error instanceof TypeError ? NO_ANSWER : FAULT);
}

/** A fault is shown in the part's own place, since the next answer would wipe it from the top of the page. */
function shownInPlace(error) {
  if (error instanceof TypeError) throw error;
  return `<p class="problem" role="alert">${FAULT}</p>`;
}

class Tab {
  constructor(form) {
    this.form = form;
    this.typed = {}; // by name, also of fields that the present model lacks, for when it is changed back
    this.requests = new AbortController();
    for (const part of form.querySelectorAll("[data-from]")) part.ariaBusy = "true";
    form.addEventListener("input", (event) => this.onInput(event.target));
    form.addEventListener("click", (event) => this.onClick(event.target));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (event.submitter) this.press(event.submitter);
    });
  }

  values() {
    for (const input of this.form.querySelectorAll("[name]")) {
      this.typed[input.name] = input.type === "checkbox" ? (input.checked ? "on" : "") : input.value;
    }
    return "usesModel" in this.form.dataset ? { ...this.typed, model: model.value } : this.typed;
  }

  /** Drops every request on its way, so that no answer to earlier inputs can arrive. */
  outdate(events) {
    this.requests.abort();
    this.requests = new AbortController();
    if (events.includes("upload")) {
      for (const part of this.form.querySelectorAll("[data-resets]")) part.replaceChildren();
      this.typed = {};
    }
    if (events.includes("model") && !this.isEdited) { // one model's starting values are not another's
      for (const part of this.form.querySelectorAll("[data-on~=model]")) part.replaceChildren();
      this.typed = {};
    }
    for (const part of this.form.querySelectorAll("[data-result]")) {
      part.replaceChildren();
      part.ariaBusy = null;
    }
    for (const part of this.form.querySelectorAll("[data-from]")) {
      if (["edit", ...events].some((event) => part.matches(`[data-on~=${event}]`))) part.ariaBusy = "true";
    }
  }

  changed(events) {
    this.outdate(events);
    if (!this.form.hidden) this.refresh();
  }

  /** In the page's order, since a part may hold the inputs of the next. */
  refresh() {
    const { signal } = this.requests;
    this.refreshed = (async () => {
      await this.refreshed;
      for (const part of this.form.querySelectorAll("[data-from][aria-busy=true]")) {
        if (!signal.aborted) await this.fill(part, part.dataset.from, signal);
      }
    })();
  }

  async fill(part, address, signal) {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(this.values());
    try {
      const html = await ask(address, { method: "POST", headers, body, signal }).catch(shownInPlace);
      if (signal.aborted) return;
      replace(part, html);
      part.ariaBusy = null;
    } catch (error) {
      if (signal.aborted) return;
      if (!part.querySelector("[name]")) part.replaceChildren(); // what was typed stays
      part.ariaBusy = part.dataset.from ? "true" : null; // to be asked for again
      return explain(error);
    }
    if (part.querySelector("[data-again]")) {
      clearTimeout(this.poll);
      this.poll = setTimeout(() => this.fill(part, part.dataset.from, signal), POLL_MS);
    }
    const { trained } = part.querySelector("[data-trained]")?.dataset ?? {};
    const { moved } = part.querySelector("[data-moved]")?.dataset ?? {};
    // A training that ends out of sight does not take away the model that is in use.
    if (moved || (trained && this.wasRunning)) listModels(this.form.hidden ? undefined : (moved ?? trained), this);
    if (part.id === "training") this.wasRunning = Boolean(part.querySelector("[data-again]"));
  }

  async press(button) {
    const part = document.getElementById(button.dataset.into);
    const { signal } = this.requests;
    if (button.dataset.waiting) part.textContent = button.dataset.waiting;
    part.ariaBusy = "true";
    button.disabled = true;
    await this.refreshed;
    if (!signal.aborted) await this.fill(part, button.getAttribute("formaction"), signal);
    button.disabled = false;
    if (!signal.aborted) part.scrollIntoView({ block: "nearest" });
  }

  onInput(input) {
    this.isEdited ||= Boolean(input.name);
    if (input.type === "file") this.upload(input);
    else if (input.name) this.changed(eventsOf(input));
    else this.pick(input);
  }

  async pick(list) {
    const part = document.getElementById(list.dataset.into);
    this.picking?.abort();
    this.picking = new AbortController();
    part.ariaBusy = "true";
    await this.fill(part, list.value, this.picking.signal);
  }

  onClick(button) {
    if ("clears" in button.dataset) this.setFile(button.closest(".chooser"), "", "");
    if (button.dataset.sample) {
      this.setFile(this.form.querySelector(".chooser"), button.dataset.sample, button.dataset.name);
    }
    if (button.dataset.sets) {
      for (const [name, value] of Object.entries(JSON.parse(button.dataset.sets))) {
        const input = this.form.elements.namedItem(name);
        if (input) input.value = value;
      }
      this.changed(["columns"]);
    }
  }

  async upload(input) {
    const [file] = input.files;
    const chooser = input.closest(".chooser");
    if (!file) return;
    this.setFile(chooser, "", "");
    const most = Number(document.body.dataset.mostBytes);
    if (file.size > most) {
      chooser.querySelector("output").value = `${file.name} is over ${Math.floor(most / 1e6)} MB, and was not read.`;
    } else {
      const turn = (chooser.turn = Symbol());
      chooser.querySelector("output").value = "Uploading…";
      try {
        const token = await ask(`uploads?name=${encodeURIComponent(file.name)}`, { method: "PUT", body: file });
        if (turn === chooser.turn) this.setFile(chooser, token, file.name);
      } catch (error) {
        this.setFile(chooser, "", "");
        explain(error);
      }
    }
    input.value = ""; // so that the same file can be chosen again, once it has been mended
  }

  setFile(chooser, token, name) {
    chooser.turn = null; // an upload that is still on its way is too late
    chooser.querySelector("[name]").value = token;
    chooser.querySelector("output").value = name;
    this.changed(eventsOf(chooser));
  }
}

function eventsOf(input) {
  return input.closest("[data-fires]")?.dataset.fires.split(" ") ?? [];
}

/** Keeps the focus, and the groups that the user has opened. */
function replace(part, html) {
  const title = (group) => group.querySelector("summary").textContent;
  const opened = [...part.querySelectorAll("details[open]")].map(title);
  const focused = part.contains(document.activeElement) && document.activeElement.name;
  part.innerHTML = html;
  for (const group of part.querySelectorAll("details")) group.open ||= opened.includes(title(group));
  const input = focused && [...part.querySelectorAll("[name]")].find((each) => each.name === focused);
  if (input) {
    input.focus({ preventScroll: true });
    input.setSelectionRange?.(input.value.length, input.value.length);
  }
}

function modelChanged(except) {
  for (const tab of tabs.values()) if (tab !== except && "usesModel" in tab.form.dataset) tab.changed(["model"]);
}

/** Another window, or a terminal, may have trained or promoted since the list was made. */
async function listModels(wanted, source) {
  const html = await ask("models").catch(explain);
  if (html === undefined) return;
  const { value: before, textContent: words } = model;
  const list = Object.assign(document.createElement("select"), { innerHTML: html });
  const isNew = list.textContent.trim() !== words.trim();
  if (isNew) model.innerHTML = html;
  model.value = wanted ?? before;
  if (!model.value) model.selectedIndex = 0;
  if (model.value !== before) return modelChanged(source);
  for (const tab of tabs.values()) {
    if (isNew && tab !== source && tab.form.querySelector("[data-on~=stages]")) tab.changed(["stages"]);
  }
}

function show() {
  const name = tabs.has(location.hash.slice(1)) ? location.hash.slice(1) : document.body.dataset.first;
  for (const [each, tab] of tabs) {
    tab.form.hidden = each !== name;
    document.querySelector(`[aria-controls=${each}-tab]`).ariaSelected = String(each === name);
  }
  tabs.get(name).refresh();
}

for (const form of document.forms) tabs.set(form.id.replace(/-tab$/, ""), new Tab(form));
model.addEventListener("input", () => modelChanged());
for (const event of ["hashchange", "focus"]) {
  addEventListener(event, () => {
    show();
    listModels();
  });
}
document.addEventListener("load", ({ target }) => { // a page within the page is as tall as its content
  if (target.tagName !== "IFRAME") return;
  const content = target.contentDocument.documentElement;
  new ResizeObserver(() => (target.style.height = `${content.offsetHeight + 20}px`)).observe(content);
}, true);
show();
