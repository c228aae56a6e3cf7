// Adds hints, sorting, filtering and copying to a page that reads well without them.
// Users' text only ever goes into `textContent`.
"use strict";

const REACH_PIXELS = 24;
const MIN_FILTERED_ROWS = 4;
// The pictures change at the same width.
const PHONE = matchMedia("(max-width: 600px)");
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function smallest(items, measure) {
  let best = null;
  let least = Infinity;
  for (const item of items) {
    const size = measure(item);
    if (size < least) {
      best = item;
      least = size;
    }
  }
  return best;
}

// Hints. A spot's centre and size are shares of the picture.

function addHints(plot, layouts) {
  const asSpot = ([x, y, width, height, heading, facts]) => ({ x, y, width, height, heading, facts });
  const [wide, phone] = layouts.map((rows) => rows.map(asSpot));
  let spots = PHONE.matches ? phone : wide;
  PHONE.addEventListener("change", () => {
    show(null);
    spots = PHONE.matches ? phone : wide;
  });
  const pointer = element("div", { className: "pointer", hidden: true });
  const hint = element("div", { className: "hint", role: "status" });
  let shown = null;

  function show(spot) {
    if (spot === shown) return;
    shown = spot;
    pointer.hidden = !spot;
    hint.replaceChildren();
    if (!spot) return;

    const facts = spot.facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
    hint.append(element("strong", {}, spot.heading), element("dl", {}, ...facts));
    place(spot, plot, pointer, hint);
  }

  plot.append(pointer, hint);
  Object.assign(plot, {
    tabIndex: 0,
    role: "group",
    ariaLabel: "Figure. The arrow keys read its values, and Page Down steps through them all.",
  });
  plot.addEventListener("pointermove", (event) => show(spotUnder(event, plot, spots)));
  plot.addEventListener("click", (event) => show(spotUnder(event, plot, spots)));
  // A finger leaves as soon as it is lifted, which is when its hint should stay.
  plot.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(null));
  plot.addEventListener("focus", () => plot.matches(":focus-visible") && show(shown ?? spots[0]));
  plot.addEventListener("blur", () => show(null));
  plot.addEventListener("keydown", (event) => {
    const next = spotAfterKey(event.key, shown, spots);
    if (next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(next);
    hint.scrollIntoView({ block: "nearest" });
  });
}

function spotUnder(event, plot, spots) {
  const box = plot.getBoundingClientRect();
  return smallest(spots, (spot) => {
    const across = Math.abs(event.clientX - box.left - spot.x * box.width);
    const down = Math.abs(event.clientY - box.top - spot.y * box.height);
    const isInReach = spot.width
      ? across <= (spot.width * box.width) / 2 + 1 && down <= (spot.height * box.height) / 2 + 1
      : Math.hypot(across, down) <= REACH_PIXELS;
    return isInReach ? Math.hypot(across, down) : Infinity;
  });
}

// Undefined for a key that is none of ours.
function spotAfterKey(key, current, spots) {
  if (key === "Escape") return null;
  if (!current) return key in DIRECTIONS ? spots[0] : undefined;
  // Points that lie on each other are out of the arrows' reach. Past the ends the page scrolls.
  if (key === "PageDown") return spots[spots.indexOf(current) + 1];
  if (key === "PageUp") return spots[spots.indexOf(current) - 1];
  if (!(key in DIRECTIONS)) return undefined;

  const [right, down] = DIRECTIONS[key];
  const next = smallest(spots, (spot) => {
    const ahead = (spot.x - current.x) * right + (spot.y - current.y) * down;
    const aside = Math.abs((spot.x - current.x) * down + (spot.y - current.y) * right);
    return ahead > 0.0005 ? ahead + 3 * aside : Infinity;
  });
  return next ?? current;
}

function place(spot, plot, pointer, hint) {
  const percent = (share) => `${100 * share}%`;
  pointer.classList.toggle("round", !spot.width);
  Object.assign(pointer.style, {
    left: percent(spot.x),
    top: percent(spot.y),
    width: percent(spot.width),
    height: percent(spot.height),
  });

  // Above the spot where there is room, so that a finger does not hide it.
  const box = plot.getBoundingClientRect();
  const view = window.visualViewport;
  const [viewLeft, viewTop] = [view.offsetLeft - box.left, view.offsetTop - box.top];
  // On a page that is zoomed in, the hint keeps its size and stays within what is in view.
  hint.style.transform = `scale(${1 / view.scale})`;
  const [width, height] = [hint.offsetWidth / view.scale, hint.offsetHeight / view.scale];
  const gap = (spot.height * box.height) / 2 + 12 / view.scale;
  const above = spot.y * box.height - gap - height;
  const lastLeft = Math.min(box.width, viewLeft + view.width) - width;
  hint.style.left = `${Math.max(Math.min(spot.x * box.width - width / 2, lastLeft), viewLeft, 0)}px`;
  hint.style.top = `${above > viewTop ? above : spot.y * box.height + gap}px`;
}

// Tables

const byWords = new Intl.Collator("en", { numeric: true }).compare;

// Numbers come before text whichever way they run, so that failures and gaps stay at the end.
function compareCells(first, second, direction) {
  const [one, other] = [first.dataset.value, second.dataset.value];
  if (one && other) return direction * (Number(one) - Number(other));
  if (one || other) return one ? -1 : 1;
  return direction * byWords(first.textContent, second.textContent);
}

function addSorting(table) {
  const headers = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headers.forEach((header, column) => {
    const button = element("button", { type: "button" }, header.textContent);
    header.replaceChildren(button);
    button.addEventListener("click", () => {
      const direction = header.ariaSort === "ascending" ? -1 : 1;
      for (const each of headers) each.ariaSort = null;
      header.ariaSort = direction > 0 ? "ascending" : "descending";
      const rows = [...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction));
      body.replaceChildren();
      for (const row of rows) body.append(row);
    });
  });
}

// `16k` may mean 16,000 or 16,384.
function numbersIn(word) {
  const [, digits, prefix] = word.replaceAll(",", "").match(/^(\d+(?:\.\d+)?)([kmg]?)$/) ?? [];
  if (!digits) return [];
  const power = " kmg".indexOf(prefix || " ");
  return [digits * 1000 ** power, digits * 1024 ** power];
}

function isValue(cell, word) {
  const text = cell.textContent.toLowerCase();
  const numbers = numbersIn(word);
  return numbers.length ? numbersIn(text).some((own) => numbers.includes(own)) : text.includes(word);
}

// A word is looked for in every cell, and `name=value` only in that column.
function matches(row, headers, word) {
  const cells = [...row.cells];
  const [name, value] = word.split("=");
  const column = value === undefined ? -1 : headers.indexOf(name);
  if (column >= 0) return isValue(cells[column], value);
  return cells.some((cell) => cell.textContent.toLowerCase().includes(word) || isValue(cell, word));
}

function addFilter(tables) {
  const input = element("input", { type: "search", placeholder: "Filter, as in N=16k", ariaLabel: "Filter the tables" });
  const count = element("span", { role: "status" });
  const first = tables[0].closest("details") ?? tables[0].parentElement;
  first.before(element("div", { className: "filter" }, input, count));

  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    let [kept, total] = [0, 0];
    for (const table of tables) {
      const headers = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.toLowerCase());
      const rows = [...table.tBodies[0].rows];
      for (const row of rows) row.hidden = !words.every((word) => matches(row, headers, word));

      const found = rows.filter((row) => !row.hidden).length;
      const fold = table.closest("details");
      if (fold && words.length && found) fold.open = true;
      kept += found;
      total += rows.length;
    }
    count.textContent = words.length ? `${kept} of ${total} rows` : "";
  });
}

// The speedup and the verdict stay in sight where long names make the table scroll.
function pinVerdicts(table) {
  const headers = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  if (headers.at(-1) !== "Verdict") return;
  const ratio = headers.length - (headers.at(-2) === "Interval" ? 3 : 2);
  for (const row of table.rows) {
    row.cells[ratio].classList.add("pinned", "ratio");
    row.cells[headers.length - 1].classList.add("pinned", "verdict");
  }
}

// Downloads. From disk a browser would only show the file, so a script beside it has its bytes.

function addDownloadFromDisk(link) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    window.saveDownload = (base64) => {
      element("a", { href: `data:application/octet-stream;base64,${base64}`, download: link.download }).click();
    };
    document.head.append(element("script", { src: `${link.href}.js` }));
  });
}

// Markdown

function addCopying(details) {
  const field = details.querySelector("textarea");
  // Pasted elsewhere, the picture needs its whole address. From disk it has none.
  if (location.protocol.startsWith("http") && !details.closest("figure").querySelector("img[src^='data:']")) {
    const target = details.dataset.target;
    field.value = field.value.replace(`](${target})`, () => `](${new URL(target, location.href)})`);
  }

  const button = element("button", { type: "button", ariaLive: "polite" }, "Copy as Markdown");
  details.before(button);
  details.hidden = true;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy as Markdown"), 2000);
    } catch {
      // Without a clipboard, as over plain HTTP, the text is selected for the user to copy.
      Object.assign(details, { hidden: false, open: true });
      field.select();
    }
  });
}

for (const data of document.querySelectorAll(".plot script")) {
  addHints(data.parentElement, JSON.parse(data.textContent));
}
for (const table of document.querySelectorAll("table")) {
  pinVerdicts(table);
  if (table.tBodies[0].rows.length > 1) addSorting(table);
}
const longTables = [...document.querySelectorAll("table")].filter(
  (table) => table.tBodies[0].rows.length >= MIN_FILTERED_ROWS,
);
for (const tables of Map.groupBy(longTables, (table) => table.closest("section")).values()) addFilter(tables);
if (location.protocol === "file:") {
  document.querySelectorAll("a[download]:not([href^='data:'], [href$='.csv'], [href$='.gz'])").forEach(addDownloadFromDisk);
}
document.querySelectorAll("details.markdown").forEach(addCopying);
