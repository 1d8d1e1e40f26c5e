const SHOWN_TERMS = 5, SMALLEST_SHOWN = 0.5, SMALLEST_CONCEPT = 4;
const board = new Board(byId("board")), men = menOf(data.fen), telling = new Set(data.terms.filter((_, at) => data.telling[at]));
const pawns = (centipawns, digits = 2) => (centipawns < 0 ? "−" : "+") + Math.abs(centipawns / 100).toFixed(digits);
const sum = (terms) => terms.reduce((total, term) => total + term.value, 0);
const labels = Object.fromEntries(Object.entries(IS_OVER ? {} : data.worth).map(([name, value]) => [squareOf(name), pawns(value, 1)]));
const opened = new Set();
let chosen = null, pointed = null, rows = [];

function light(squares, isLit) {
  board.show({ men, labels, lit: squares.map(squareOf), last: chosen === null ? [] : [squareOf(chosen)] });
  for (const [row, term] of rows) row.classList.toggle("lit", isLit(term));
}

const row = (value, text, attributes) => make("div", attributes, make("span", {}, pawns(value)), make("span", {}, text));

function termRow(term) {
  const point = () => light(term.squares, (other) => other === term);
  const element = row(term.value, term.name, { class: "row term", tabindex: 0, onpointerenter: point, onfocus: point, onclick: point });
  rows.push([element, term]);
  return element;
}

function themeRows(key, terms) {
  const sorted = terms.filter((term) => term.theme === key).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const notable = sorted.filter((term) => Math.abs(term.value) >= SMALLEST_SHOWN && (chosen || telling.has(term)));
  const shown = opened.has(key) ? sorted : notable.slice(0, SHOWN_TERMS);
  if (!sorted.length) return [];
  const open = () => { opened.add(key); listTerms(); };
  const rest = row(sum(sorted) - sum(shown), `${sorted.length - shown.length} other terms…`, { class: "row term note", onclick: open });
  return [row(sum(sorted), data.themes[key], { class: "row theme" }), ...shown.map(termRow), ...(shown.length < sorted.length ? [rest] : [])];
}

function conceptRows() {
  const own = data.concepts.filter((concept) => chosen === null || concept.squares.includes(chosen));
  const shown = own.filter((concept) => chosen || opened.has("concepts") || Math.abs(concept.value) >= SMALLEST_CONCEPT);
  const open = () => { opened.add("concepts"); listTerms(); };
  const smaller = row(sum(own) - sum(shown), `${own.length - shown.length} smaller concepts…`, { class: "row term note", onclick: open });
  const ending = [row(data.rest - data.tempo, "finer points", { class: "row note" }), row(data.total - data.tempo, "total", { class: "row theme" })];
  return [...shown.map(termRow), ...(shown.length < own.length ? [smaller] : []), ...(chosen ? [] : ending)];
}

function listTerms() {
  const terms = data.terms.filter((term) => chosen === null || term.squares.includes(chosen));
  const ending = [row(data.remainder, "remainder", { class: "row note" }), row(data.total, "total", { class: "row theme" })];
  rows = [];
  byId("subject").textContent = chosen === null ? "" : `What involves ${chosen}:`;
  byId("concepts").replaceChildren(...conceptRows());
  byId("terms").replaceChildren(...Object.keys(data.themes).flatMap((key) => themeRows(key, terms)), ...(chosen ? [] : ending));
  light([], () => false);
}

function choose(name) {
  chosen = name === chosen ? null : name;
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
byId("flip").onclick = () => { board.flipped = !board.flipped; listTerms(); };
listTerms();
