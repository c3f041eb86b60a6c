function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("t");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : isText;
  const keyOf = (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return text === "-" ? null : isText ? text : parseFloat(text.replaceAll(",", ""));
  };
  const rows = Array.from(body.rows, (row) => ({ row, key: keyOf(row) }));
  rows.sort((a, b) => {
    if (a.key === null || b.key === null) return (a.key === null) - (b.key === null);
    const order = isText ? a.key.localeCompare(b.key, "en", { numeric: true }) : a.key - b.key;
    return ascending ? order : -order;
  });
  body.append(...rows.map((each) => each.row));
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

for (const heading of document.querySelectorAll("thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

// "3 Jail" stays on one line.
for (const part of document.querySelectorAll(".findings li, .findings strong, .long")) {
  for (const node of part.childNodes) {
    if (node instanceof Text) node.data = node.data.replace(/(^|\s)([1-4]) (?=[A-Z])/g, "$1$2\xa0");
  }
}

// Paper cannot be unfolded.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = document.querySelectorAll("details.prints:not([open])");
  for (const part of unfolded) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of unfolded) part.open = false;
});
