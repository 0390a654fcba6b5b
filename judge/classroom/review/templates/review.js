// The server renders every page. This script sends forms without leaving the page, and keeps drafts.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const toast = one("#toast");
const undo = one("form", toast);
const filter = one("#filter");
const NEW_COMMENT = "form[action='do/comment']";
const [MISTAKE, QUESTION] = [422, 428];
const NO_ANSWER = "judge review does not answer. Start it again, and open the address that it prints.";

// Show a message. If the server asks a question, `answers` has each button's text and action.
function tell(text, { failed = false, action = null, answers = [] } = {}) {
  const buttons = answers.map(([textContent, onclick]) => Object.assign(document.createElement("button"), { textContent, onclick }));
  one(".answers", toast).replaceChildren(...buttons);
  one("span", toast).textContent = text;
  toast.classList.toggle("failed", failed);
  undo.elements.action.value = action;
  undo.hidden = !action;
  toast.hidden = false;
}

function isEdited(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return field.options ? field.selectedIndex > 0 : field.value !== field.defaultValue;
}

const fieldsOf = (form) => all("input:not([type=hidden]), textarea, select", form);
const nameOf = (field) => (field.type === "checkbox" ? field.value : "") + field.name;
const typedIn = (form) => fieldsOf(form).filter((field) => field.type.startsWith("text") && isEdited(field) && field.value.trim());
const hasText = (form) => typedIn(form).some((field) => field.type === "textarea");
const byKey = (tag, within) => new Map(all(`${tag}[data-key]`, within).map((e) => [e.dataset.key, e]));

function carryOver(old, fresh, spent) {
  const [forms, boxes] = [byKey("form", fresh), byKey("details", fresh)];
  const isSpent = (form) => form?.dataset.key === spent;
  let focused = null;
  for (const [key, box] of byKey("details", old)) {
    if (box.open && !isSpent(one("form", box)) && boxes.has(key)) boxes.get(key).open = true;
  }
  for (const [key, form] of byKey("form", old)) {
    const heir = forms.get(key);
    if (isSpent(form)) continue;
    if (!heir && typedIn(form).length) {
      const shown = fieldsOf(form).filter((field) => field.type.startsWith("text") && field.value.trim());
      fresh.prepend(orphan(shown.map((field) => field.value).join("\n")));
    }
    for (const field of heir ? fieldsOf(form) : []) {
      const twin = fieldsOf(heir).find((other) => nameOf(other) === nameOf(field));
      const property = field.type === "checkbox" ? "checked" : "value";
      if (twin && isEdited(field)) twin[property] = field[property];
      if (field === document.activeElement) focused = twin;
    }
    if (heir && form.parentNode.matches(".source")) {
      const file = all("[data-file]", heir.closest(".problem"))[heir.elements.file?.value];
      if (file) all(".line", file)[heir.elements.line.value - 1]?.after(heir);
    }
  }
  return focused;
}

function orphan(text) {
  const textContent = `This was not saved, and has no place here any more:\n${text}`;
  return Object.assign(document.createElement("p"), { className: "hint words orphan", textContent });
}

let lastLoad = 0;
async function load(spent = null) {
  const turn = ++lastLoad;
  const text = await (await fetch(location.href)).text();
  if (turn !== lastLoad) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  if (one("#error") && !one("#error", page)) return location.reload();
  one("main", page).prepend(...all("main > .orphan"));
  const focused = carryOver(one("main"), one("main", page), spent);
  one("main").replaceWith(one("main", page));
  focused?.focus({ preventScroll: true });
  one("header nav").replaceWith(one("header nav", page));
  if (one("#waiting")) setTimeout(load, 500);
}

// The numbers of the states that this page's own forms caused. The server does not refuse a form
// because of these changes.
const own = [];

// Send a form, and return whether the server accepted it.
async function send(address, body, spent, giveBack, askAgain) {
  const patience = setTimeout(tell, 500, "Working…");
  for (const number of own.filter((number) => number > body.get("seen"))) body.append("own", number);
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  const answer = await response?.json().catch(() => ({ message: response.status === 403 ? NO_ANSWER : response.statusText }));
  const failed = !response?.ok;
  own.push(...(answer?.own ?? []));
  if (failed) giveBack();
  if (response && ![MISTAKE, QUESTION].includes(response.status)) await load(failed ? null : spent).catch(() => {});
  clearTimeout(patience);
  const answers = (answer?.answers ?? []).map(([value, text]) => [text, () => askAgain(answer.field, value)]);
  tell(answer?.message ?? NO_ANSWER, { failed, action: answer?.action, answers });
  return !failed;
}

// Empty the field for the next comment at once. The returned function puts the text back.
function cleared(form) {
  const typed = all("textarea, input[name=points], input[name=line]", form).map((f) => [f.name, f.value]);
  for (const [name] of typed) form.elements[name].value = "";
  for (const button of all(".reuse button", form)) button.hidden = false;
  document.activeElement.blur();
  form.closest(".source")?.closest(".problem").append(form);
  return () => {
    const heir = byKey("form", document).get(form.dataset.key);
    if (!heir || hasText(heir)) return one("main").prepend(orphan(typed[0][1]));
    for (const [name, value] of typed) heir.elements[name].value = value;
    heir.elements.text.focus();
  };
}

// Forms are sent one after the other, and a link waits for them.
const waiting = new Set();
let lastSent = Promise.resolve(true);
function submit(form, address, fields) {
  const request = `${address}?${fields}`;
  if (waiting.has(request)) return;
  const body = new URLSearchParams(fields);
  if (!body.has("seen")) body.set("seen", one("main").dataset.seen ?? 0);
  const isNew = form.matches(NEW_COMMENT) && form.closest(".student");
  const giveBack = isNew ? cleared(form) : () => {};
  const earlier = waiting.size ? lastSent : Promise.resolve(true);
  const askAgain = (name, value) => {
    const answered = new URLSearchParams([...fields, [name, value]]);
    answered.set("seen", body.get("seen"));
    submit(byKey("form", document).get(form.dataset.key) ?? form, address, answered);
  };
  waiting.add(request);
  document.body.ariaBusy = "true";
  lastSent = earlier.then(async (wereTaken) => {
    const complaint = one("span", toast).textContent;
    const isTaken = await send(address, body, isNew ? null : form.dataset.key, giveBack, askAgain);
    if (isTaken && !wereTaken) tell(`Not taken: ${complaint} Then: ${toast.firstChild.textContent}`, { failed: true });
    waiting.delete(request);
    if (!waiting.size) document.body.ariaBusy = null;
    return isTaken && wereTaken;
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  submit(form, form.getAttribute("action"), new URLSearchParams(new FormData(form, event.submitter)));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !waiting.size || !isPlain(event)) return;
  event.preventDefault();
  lastSent.then((wereTaken) => wereTaken && location.assign(link.href));
});

function commentAt(line) {
  const [problem, file] = [line.closest(".problem"), line.closest("[data-file]")];
  const form = one(NEW_COMMENT, problem);
  form.elements.line.value = line.firstChild.textContent;
  form.elements.file.selectedIndex = all("[data-file]", problem).indexOf(file);
  line.after(form);
  form.elements.text.focus();
}

// Move a comment's form from a source line back to the end of its problem. Its draft is kept.
function leave(field) {
  const form = field.closest(`.source > ${NEW_COMMENT}`);
  field.blur();
  if (!form) return;
  form.elements.line.value = "";
  form.closest(".problem").append(form);
}

// Find the problem of the mistake that led to this page, or else the first problem in view.
function currentProblem() {
  const problems = all(".problem");
  const inView = problems.filter((problem) => problem.getBoundingClientRect().bottom > innerHeight / 4);
  return problems.find((problem) => problem.dataset.problem === one("main").dataset.problem) ?? inView[0];
}

function faceRegion(line) {
  const [own, region] = [line.parentNode, `[data-region="${line.dataset.region}"]`];
  const other = all(".source", line.closest(".facing")).find((source) => source !== own);
  other.scrollTop = (one(region, other)?.offsetTop ?? 0) - one(region, own).offsetTop + own.scrollTop;
}

document.addEventListener("click", (event) => {
  if (event.target.matches("#toast > button")) toast.hidden = true;
  const line = getSelection().isCollapsed && event.target.closest(".line");
  if (line && line.dataset.region) faceRegion(line);
  else if (line && line.closest("[data-file]") && !line.matches(".quiet")) commentAt(line);
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("form.write");
  if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) one(".main", form).click();
  else if (event.key === "Escape") leave(event.target);
  else if (isTyping(event) || !isPlain(event)) return;
  else if (event.key === "u" && !toast.hidden && !undo.hidden) undo.requestSubmit();
  else if (event.key === "c") currentProblem()?.querySelector(`${NEW_COMMENT} textarea`).focus();
  else return;
  event.preventDefault();
});

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
document.addEventListener("input", ({ target }) => {
  if (target === filter && one("#grid")) {
    const address = new URL(location.href);
    address.searchParams.set("q", filter.value);
    address.searchParams.delete("page");
    history.replaceState(null, "", address);
    load().catch(() => tell(NO_ANSWER, { failed: true }));
  }
  for (const button of target.name === "text" ? all(".reuse button", target.form) : []) {
    button.hidden = !plain(target.value).split(/\s+/).every((word) => plain(button.title).includes(word));
  }
});

filter?.form.addEventListener("submit", async (event) => {
  if (!one("#grid")) return;
  event.preventDefault();
  await load();
  one("#grid tbody a")?.click();
});
addEventListener("beforeunload", (event) => {
  if (waiting.size || all("main form").some(hasText)) event.preventDefault();
});
if (one("main").dataset.problem && all(".problem").length > 1) currentProblem().scrollIntoView();
addEventListener("pageshow", (event) => (event.persisted || one("#waiting")) && load());
