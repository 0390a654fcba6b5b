// This script runs report.html. The URL holds the view, the filter, the order and the student.
const all = (selector) => [...document.querySelectorAll(selector)];
const filter = document.querySelector("#filter");
const body = document.querySelector("#grid tbody");
const rows = [...body.rows];
const headings = all("#grid th");
const students = new Map(all("template").map((view) => [view.dataset.student, view]));
const tags = filter.form.dataset.tags.split(" ");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const state = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const keyOf = (row) => row.cells[0].textContent;

function address(changes) {
  const pairs = Object.entries({ ...state(), student: "", ...changes });
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

// A search follows the same rules as search.py.
function searchFor(query) {
  const typed = query.split(/\s+/);
  const text = typed.filter((word) => !tags.includes(word)).join(" ");
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().split(/[\s,]+/).filter(Boolean);
  return {
    tags: typed.filter((word) => tags.includes(word)),
    words: words.map((word) => word.replace(/[\p{P}\u02bb\u02bc]/gu, "") || word),
  };
}

function finds(search, row) {
  const own = row.dataset.tags.split(" ");
  return search.tags.every((tag) => own.includes(tag)) && search.words.every((word) => row.dataset.words.includes(word));
}

function closeness(search, row) {
  const { names } = row.dataset;
  if (!search.words.every((word) => names.includes(word))) return 2;
  return search.words.every((word) => names.split(" ").includes(word)) ? 0 : 1;
}

function ordered(sort, search) {
  const sign = sort.startsWith("-") ? -1 : 1;
  const column = headings.findIndex((heading) => heading.dataset.sort === sort.replace("-", ""));
  headings.forEach((heading, index) => {
    const isSorted = index === column;
    heading.ariaSort = isSorted ? (sign > 0 ? "ascending" : "descending") : null;
    heading.firstChild.href = `#sort=${isSorted && sign > 0 ? "-" : ""}${heading.dataset.sort}`;
  });
  if (column < 0) return [...rows].sort((one, other) => closeness(search, one) - closeness(search, other));
  const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent.trim();
  const compare = "value" in rows[0].cells[column].dataset ? (a, b) => a - b : collator.compare;
  return [...rows].sort((one, other) => {
    const [a, b] = [value(one), value(other)];
    return !a - !b || sign * compare(a, b); // empty cells go last either way
  });
}

function showStudent(key, sorted) {
  document.querySelector("#detail").replaceChildren(students.get(key).content.cloneNode(true));
  const place = sorted.findIndex((row) => keyOf(row) === key);
  const sides = { prev: sorted.slice(0, place).reverse(), next: sorted.slice(place + 1) };
  for (const [rel, side] of Object.entries(sides)) {
    const [link, row] = [document.querySelector(`a[rel=${rel}]`), side.find((one) => !one.hidden)];
    if (row) link.href = `#student=${encodeURIComponent(keyOf(row))}`;
    else link.removeAttribute("href");
  }
}

function show() {
  const { view = "queue", q = "", sort = "", student } = state();
  filter.value = q;
  const search = searchFor(q);
  for (const row of rows) row.hidden = !finds(search, row);
  const sorted = ordered(sort, search);
  if (sorted.some((row, index) => row !== body.rows[index])) body.append(...sorted);
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${rows.length}`;
  if (students.has(student)) showStudent(student, sorted);
  const current = students.has(student) ? "student" : view;
  for (const part of all("[data-view]")) part.hidden = part.dataset.view !== current;
  for (const tab of all("nav a")) tab.ariaCurrent = tab.hash === `#view=${view}` ? "page" : null;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || !isPlain(event)) return;
  event.preventDefault();
  history.pushState(null, "", address(Object.fromEntries(new URLSearchParams(link.hash.slice(1)))));
  show();
  scrollTo(0, 0);
});
filter.addEventListener("input", () => {
  const isThere = state().view === "students" && !state().student;
  const next = address({ view: "students", q: filter.value });
  history[isThere ? "replaceState" : "pushState"](null, "", next);
  show();
});
filter.form.addEventListener("submit", (event) => {
  event.preventDefault();
  body.querySelector("tr:not([hidden]) a")?.click();
  filter.blur();
});
addEventListener("popstate", show);
show();
