"use strict";
const SQUARE = 45, GRAPH_WIDTH = 400, GRAPH_HEIGHT = 100;
const LINE_NAMES = ["Better", "Played"];
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("data").textContent);
// `ply` moves of the game have been played. In a line, its first `depth` moves replace the last of them.
let game, flipped, ply, line, depth;

// All text enters the page through here, and so stays text.
function make(tag, attributes, ...children) {
  const isHtml = ["p", "button", "option", "tr", "td"].includes(tag);
  const element = isHtml ? document.createElement(tag) : document.createElementNS(byId("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const classOf = (fault) => (fault ? fault.verdict.toLowerCase().replace(" ", "-") : "");
const currentFault = () => game.faults[ply - 1];

function corner(square) {
  const shown = flipped ? 63 - square : square;
  return [(shown % 8) * SQUARE, (7 - (shown >> 3)) * SQUARE];
}

function drawBoard() {
  const fault = currentFault();
  const steps = line === null ? game.steps.slice(0, ply) : [...game.steps.slice(0, ply - 1), ...fault.lines[line].slice(0, depth)];
  const men = [...game.start], last = steps.at(-1) ?? [], squares = [], pieces = [];
  for (const step of steps) Object.assign(men, step[3]);
  men.forEach((man, square) => {
    const [x, y] = corner(square), dark = (square + (square >> 3)) % 2 === 0;
    const colours = square === last[1] || square === last[2] ? ["#cdd26a", "#aaa23a"] : ["#f0d9b5", "#b58863"];
    squares.push(make("rect", { x, y, width: SQUARE, height: SQUARE, fill: colours[+dark] }));
    if (x === 0) squares.push(make("text", { x: 1, y: y + 8 }, 1 + (square >> 3)));
    if (y === 7 * SQUARE) squares.push(make("text", { x: x + SQUARE - 6, y: y + SQUARE - 2 }, "abcdefgh"[square % 8]));
    if (man !== ".") pieces.push(make("use", { href: `#man-${man}`, x, y, "data-square": square }));
  });
  if (fault && line === null) {
    const [x1, y1, x2, y2] = fault.lines[0][0].slice(1, 3).flatMap(corner).map((at) => at + SQUARE / 2);
    pieces.push(make("line", { x1, y1, x2, y2, stroke: "#15781b", "stroke-width": 7, opacity: 0.7, "marker-end": "url(#head)" }));
  }
  byId("board").replaceChildren(...squares, ...pieces);
}

function moveButton(step, number, isFirst, fault, isCurrent, onClick) {
  const count = Math.floor(number / 2) + 1, prefix = number % 2 === 0 ? `${count}. ` : isFirst ? `${count}... ` : "";
  const button = make("button", { class: `move ${classOf(fault)} ${isCurrent ? "current" : ""}` }, prefix + step[0] + (fault?.symbol ?? ""));
  button.onclick = onClick;
  return button;
}

function drawComment() {
  const fault = currentFault(), parts = [make("p", { class: "note" }, ply ? `Score ${game.scores[ply - 1]}` : "Start")];
  if (fault) {
    parts.push(make("p", { class: classOf(fault) }, fault.text));
    fault.lines.forEach((steps, which) => {
      const buttons = steps.map((step, at) =>
        moveButton(step, game.firstPly + ply - 1 + at, at === 0, null, line === which && depth === at + 1, () => show(ply, which, at + 1)));
      parts.push(make("p", {}, `${LINE_NAMES[which]}:`, ...buttons));
    });
    if (fault.themes.length) parts.push(make("p", { class: "note" }, `By theme: ${fault.themes.join(", ")}`));
  }
  byId("comment").replaceChildren(...parts);
}

function drawGraph() {
  const x = (at) => (at * GRAPH_WIDTH) / Math.max(game.steps.length, 1), y = (at) => GRAPH_HEIGHT - (game.chances[Math.max(at - 1, 0)] ?? 50);
  const curve = Array.from({ length: game.steps.length + 1 }, (_, at) => `${x(at)},${y(at)}`);
  byId("graph").replaceChildren(
    make("polygon", { points: `0,${GRAPH_HEIGHT} ${curve.join(" ")} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`, fill: "#eceef1" }),
    make("line", { x1: 0, x2: GRAPH_WIDTH, y1: GRAPH_HEIGHT / 2, y2: GRAPH_HEIGHT / 2, stroke: "#8a8f98" }),
    make("line", { x1: x(ply), x2: x(ply), y1: 0, y2: GRAPH_HEIGHT, stroke: "#2563a8", "stroke-width": 2 }),
    ...Object.entries(game.faults).map(([at, fault]) =>
      make("circle", { cx: x(+at + 1), cy: y(+at + 1), r: 4, class: classOf(fault), fill: "currentColor", stroke: "#fff" })));
}

function drawMoves() {
  const list = byId("moves");
  list.replaceChildren(...game.steps.map((step, at) =>
    moveButton(step, game.firstPly + at, at === 0, game.faults[at], at === ply - 1, () => show(at + 1))));
  list.scrollTop = (list.children[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
}

function show(newPly, newLine = null, newDepth = 0) {
  ply = Math.min(Math.max(newPly, 0), game.steps.length);
  line = currentFault() && newDepth > 0 ? newLine : null;
  depth = line === null ? 0 : Math.min(newDepth, currentFault().lines[line].length);
  for (const draw of [drawBoard, drawComment, drawGraph, drawMoves]) draw();
}

const step = (by) => (line === null ? show(ply + by) : show(ply, line, depth + by));

function openGame(number) {
  game = games[number];
  flipped = game.flipped;
  byId("details").textContent = game.details;
  byId("players").replaceChildren(...game.players.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));
  show(0);
}

const buttons = {
  first: () => show(0),
  back: () => step(-1),
  forward: () => step(1),
  last: () => show(Infinity),
  "next-fault": () => show(1 + Number(Object.keys(game.faults).find((at) => at >= ply) ?? Object.keys(game.faults)[0] ?? ply - 1)),
  flip: () => { flipped = !flipped; drawBoard(); },
};
const keys = { ArrowLeft: buttons.back, ArrowRight: buttons.forward, Home: buttons.first, End: buttons.last, ArrowDown: () => show(ply, 0, 1), ArrowUp: () => show(ply) };
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
document.onkeydown = (event) => {
  const scrolls = ["ArrowUp", "ArrowDown"].includes(event.key) && (!currentFault() || event.target === byId("games"));
  if (!keys[event.key] || scrolls || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  show(Math.round(((event.clientX - box.left) / box.width) * game.steps.length));
};
games.forEach((one, number) => byId("games").append(make("option", { value: number }, `${number + 1}. ${one.title}`)));
byId("games").onchange = (event) => openGame(event.target.value);
openGame(0);
