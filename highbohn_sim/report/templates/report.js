function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isText = !heading.classList.contains("n");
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

for (const heading of document.querySelectorAll(".sorts thead th")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => sortBy(heading));
}

document.querySelector(".search input")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const tile of document.querySelectorAll(".tile")) {
    const text = `${tile.textContent} ${tile.title}`.toLowerCase();
    tile.classList.toggle("missed", !words.every((word) => text.includes(word)));
  }
});

// A card's sheet is open while the address names it. Closing it returns to the link that opened it.
let opener = null;
const openSheet = () => document.querySelector(".sheet:target");
addEventListener("hashchange", () => (openSheet() ?? opener)?.focus({ preventScroll: true }));
addEventListener("keydown", ({ key }) => key === "Escape" && openSheet() && (location.hash = "closed"));
addEventListener("click", ({ target }) => {
  if (target.closest(".sheet")) return;
  if (target.closest("a")) opener = target.closest("a");
  else if (openSheet()) location.hash = "closed";
});

const games = JSON.parse(document.getElementById("games").textContent);
for (const button of document.querySelectorAll("[data-game]")) {
  button.addEventListener("click", async () => {
    const bytes = Uint8Array.from(atob(games[button.dataset.game]), (letter) => letter.charCodeAt(0));
    const unpacked = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
    const frame = document.querySelector("iframe");
    frame.onload = () => frame.contentWindow.goTo(Number(button.dataset.step));
    frame.srcdoc = await unpacked.text();
    frame.closest("dialog").showModal();
    frame.focus();
  });
}

// Paper cannot be unfolded.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = document.querySelectorAll("details:not([open])");
  for (const part of unfolded) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of unfolded) part.open = false;
});
