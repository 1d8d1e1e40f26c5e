const SHOWN_TERMS = 5, SHOWN_CONCEPTS = 8, SMALLEST_TERM = 0.5;
const board = new Board(byId("board")), men = menOf(data.fen);
const telling = new Set(data.terms.filter((_, at) => data.telling[at]));
const pawns = (centipawns, digits = 2) => (centipawns < 0 ? "−" : "+") + Math.abs(centipawns / 100).toFixed(digits);
const sum = (terms) => terms.reduce((total, term) => total + term.value, 0);
const worth = Object.fromEntries(Object.entries(data.worth).map(([name, value]) => [squareOf(name), pawns(value, 1)]));
const opened = new Set();  // The lists that show all their rows.
let chosen = null, pointed = null, rows = [];

function light(squares, isLit) {
  const labels = byId("raw").open ? worth : {};
  const marks = chosen === null ? data.marks : { last: [squareOf(chosen)] };
  board.show({ men, labels, lit: squares.map(squareOf), ...marks });
  for (const [row, term] of rows) row.classList.toggle("lit", isLit(term));
}

function row(value, text, attributes) {
  return make("div", attributes, make("span", {}, pawns(value)), make("span", {}, text));
}

function termRow(term) {
  const point = () => light(term.squares, (other) => other === term);
  const handlers = { onpointerenter: point, onfocus: point, onclick: point };
  const element = row(term.value, term.name, { class: "row term", tabindex: 0, ...handlers });
  rows.push([element, term]);
  return element;
}

// The rows of `first`, and one for the others of `all`, which opens them.
function foldedRows(key, all, first, noun) {
  if (opened.has(key) || first.length === all.length) return all.map(termRow);
  const open = () => { opened.add(key); listTerms(); };
  const text = `${all.length - first.length} more ${noun}…`;
  return [...first.map(termRow), row(sum(all) - sum(first), text, { class: "row term note", onclick: open })];
}

function themeRows(key, terms) {
  const own = terms.filter((term) => term.theme === key).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  if (!own.length) return [];
  const notable = own.filter((term) => Math.abs(term.value) >= SMALLEST_TERM && (chosen || telling.has(term)));
  const heading = row(sum(own), data.themes[key], { class: "row theme" });
  return [heading, ...foldedRows(key, own, notable.slice(0, SHOWN_TERMS), "terms")];
}

function lastRows(rest, name, total) {
  return chosen ? [] : [row(rest, name, { class: "row note" }), row(total, "total", { class: "row theme" })];
}

function listTerms() {
  const involved = (term) => chosen === null || term.squares.includes(chosen);
  const concepts = data.concepts.filter(involved), terms = data.terms.filter(involved);
  rows = [];
  byId("all").hidden = chosen === null;
  byId("subject").textContent = chosen === null ? "" : `What involves ${chosen}:`;
  byId("concepts").replaceChildren(
    ...foldedRows("concepts", concepts, concepts.slice(0, SHOWN_CONCEPTS), "concepts"),
    ...lastRows(data.rest, data.move ? "finer points, and the turn passing" : "finer points", data.total),
  );
  byId("terms").replaceChildren(
    ...Object.keys(data.themes).flatMap((key) => themeRows(key, terms)),
    ...lastRows(data.remainder, "remainder", data.total),
  );
  light([], () => false);
}

function choose(name) {
  chosen = name === chosen || data.is_over ? null : name;
  if (chosen) byId("static").open = true;
  opened.clear();
  listTerms();
}

const nameAt = (event) => (board.squareAt(event) === null ? null : squareName(board.squareAt(event)));
board.svg.onpointermove = (event) => {
  const name = nameAt(event);
  if (name !== pointed && name) light([name], (term) => term.squares.includes(name));
  pointed = name;
};
board.svg.onpointerup = (event) => choose(nameAt(event));
byId("all").onclick = () => choose(null);
byId("raw").ontoggle = () => light([], () => false);
byId("flip").onclick = () => { board.flipped = !board.flipped; listTerms(); };
listTerms();
