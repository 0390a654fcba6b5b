const body = document.querySelector("#grid tbody");
const rows = [...body.rows];
const dialog = document.querySelector("dialog");

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#s']");
  if (!link) return;
  event.preventDefault();
  const student = document.querySelector(link.getAttribute("href"));
  document.querySelector("#detail").replaceChildren(student.content.cloneNode(true));
  dialog.showModal();
  dialog.scrollTop = 0;
});

const texts = new Map(
  rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent.trim())]),
);
document.querySelector("#filter").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = texts.get(row).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").textContent = `${shown} of ${rows.length}`;
});

const collator = new Intl.Collator(undefined, { numeric: true });
const headings = [...document.querySelectorAll("#grid thead tr:last-child th")];
headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
    rows.sort((one, other) => {
      const [a, b] = [texts.get(one)[column], texts.get(other)[column]];
      return !a - !b || sign * compare(a, b); // empty cells go last either way
    });
    body.append(...rows);
  });
});
