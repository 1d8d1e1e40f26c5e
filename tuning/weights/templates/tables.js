const PHASES = data.phaseCount === 1 ? [""] : ["middlegame", "endgame"];
const KINDS = ["pawn", "knight", "bishop", "rook", "queen", "king"];
const LETTERS = "PNBRQKpnbrqk", MEN = 64 * LETTERS.length, EMPTY = Array(64).fill(NO_MAN);
const MAN_NAMES = ["white", "black"].flatMap((colour) => KINDS.map((kind) => `${colour} ${kind}`));
const FAINTEST_RANGE = 10, FEW_TERMS = 20, FEW_ROWS = 12;
const range = (length) => [...Array(length).keys()];

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Int16Array(await new Response(stream).arrayBuffer());
}

const colourOf = (value, most) => `rgba(${value < 0 ? "214,60,50" : "40,110,220"},${(0.7 * Math.abs(value)) / most})`;
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), FAINTEST_RANGE);

// A board for each phase. `cellOf` gives a square's place in `values`, and a square is empty if its value is `blank`.
function heatBoards(title, values, cellOf, { men = EMPTY, blank = 0 } = {}) {
  const byPhase = PHASES.map((_, phase) => range(64).map((square) => values[PHASES.length * cellOf(square) + phase]));
  const most = largest(byPhase.flat());
  return byPhase.map((numbers, phase) => {
    const board = new Board();
    const labels = Object.fromEntries([...numbers.entries()].filter(([, value]) => value !== blank));
    board.svg.classList.add("heat");
    board.show({ men, labels, fills: numbers.map((value) => colourOf(value, most)) });
    return make("figure", {}, make("figcaption", {}, [title, PHASES[phase]].filter(Boolean).join(", ")), board.svg);
  });
}

function choice(title, labels, chosen, onchange) {
  const select = make("select", { onchange }, ...labels.map((label) => make("option", {}, label)));
  select.selectedIndex = chosen;
  return [select, make("label", {}, `${title}: `, select)];
}

function asBoards(term, values) {
  const leading = term.axes.slice(0, -1), boards = make("div", { class: "boards" });
  if (leading.length === 1 && leading[0][1].length <= FEW_ROWS) {
    boards.append(...leading[0][1].flatMap((label, row) => heatBoards(label, values, (square) => 64 * row + square)));
    return [boards];
  }
  const draw = () => {
    const row = choices.reduce((at, [select]) => at * select.length + select.selectedIndex, 0);
    boards.replaceChildren(...heatBoards("", values, (square) => 64 * row + square));
  };
  const choices = leading.map(([title, labels]) => choice(title, labels, Math.max(labels.indexOf("knight"), 0), draw));
  draw();
  return [...choices.map(([, label]) => label), boards];
}

function asTable(term, values) {
  const [across, columns] = term.axes.at(-1) ?? ["", [""]], leading = term.axes.slice(0, -1), most = largest(values);
  const extend = (rows, [, labels]) => rows.flatMap((row) => labels.map((label) => [...row, label]));
  const names = leading.reduce(extend, [[]]);
  const cell = (value) => make("td", { style: `background: ${colourOf(value, most)}` }, value);
  const rows = PHASES.flatMap((phase, at) => names.map((name, row) => {
    const cells = columns.map((_, column) => cell(values[PHASES.length * (row * columns.length + column) + at]));
    return make("tr", {}, make("td", {}, [phase, ...name].filter(Boolean).join(", ")), ...cells);
  }));
  const corner = [leading.map(([title]) => title).join(", "), across].filter(Boolean).join(" \\ ");
  const header = make("tr", {}, ...[corner, ...columns].map((label) => make("th", {}, label)));
  return [make("div", { class: "scroll" }, make("table", {}, header, ...rows))];
}

function termSection(term) {
  const summary = make("summary", {}, make("b", {}, term.name), term.meaning && `: ${term.meaning}`);
  const details = make("details", { id: term.name }, summary), draw = term.onBoards ? asBoards : asTable;
  const fill = async () => details.append(...draw(term, await unpacked(term.values)));
  details.addEventListener("toggle", fill, { once: true });
  details.open = data.terms.length <= FEW_TERMS;
  return details;
}

function showSquares() {
  const boards = make("div", { class: "boards" });
  const draw = () => {
    const cellOf = (square) => 64 * kind.selectedIndex + square;
    boards.replaceChildren(...heatBoards(kind.value, data.squares, cellOf, { blank: null }));
  };
  const [kind, label] = choice("Man", KINDS, KINDS.indexOf("knight"), draw);
  byId("squares").append(label, boards);
  byId("squares").hidden = false;
  draw();
}

async function explorePairs() {
  byId("pairs").hidden = false;
  const values = await unpacked(data.pairs), chooser = new Board(byId("chooser"));
  let square = squareOf("g8");
  const draw = () => {
    const men = EMPTY.with(square, LETTERS[first.selectedIndex]), one = 64 * first.selectedIndex + square;
    const cellOf = (at) => {
      const other = 64 * second.selectedIndex + at;
      return (wings.selectedIndex * MEN + Math.min(one, other)) * MEN + Math.max(one, other);
    };
    chooser.show({ men, lit: [square] });
    byId("pair-boards").replaceChildren(...heatBoards(second.value, values, cellOf, { men }));
  };
  const [first, firstLabel] = choice("First man", MAN_NAMES, LETTERS.indexOf("k"), draw);
  const [second, secondLabel] = choice("Second man", MAN_NAMES, LETTERS.indexOf("N"), draw);
  const [wings, wingsLabel] = choice("Black's king", ["on files e to h", "on files a to d"], 0, draw);
  chooser.svg.onclick = (event) => { square = chooser.squareAt(event) ?? square; draw(); };
  byId("pair-choices").append(firstLabel, secondLabel, wingsLabel);
  draw();
}

for (const theme of new Set(data.terms.map((term) => term.theme))) {
  const sections = data.terms.filter((term) => term.theme === theme).map(termSection);
  byId("tables").append(make("h3", {}, theme), ...sections);
}
if (data.pairs) explorePairs();
if (data.squares) showSquares();

const headings = [...document.querySelectorAll("h2, h3")].filter((heading) => !heading.closest("[hidden]"));
for (const [at, heading] of headings.entries()) {
  heading.id = `part-${at}`;
  byId("contents").append(make("a", { href: `#${heading.id}` }, heading.textContent));
}
