"use strict";
// Men are 64 letters from a1, with "." for none. Moves are in UCI, with castling as king takes rook.
const SQUARE = 45, FILES = "abcdefgh", NO_MAN = ".";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// All text enters a page through here, and so stays text.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}
const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("drawings").namespaceURI, tag), attributes, children);

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const squareOf = (name) => FILES.indexOf(name[0]) + 8 * (name[1] - 1);
const squareName = (square) => FILES[square % 8] + (1 + (square >> 3));
const isWhite = (man) => man !== man.toLowerCase();
const endsOf = (move) => [squareOf(move), squareOf(move.slice(2))];

const parseMoves = (text = "") => text.split(" ").filter(Boolean).map((word) => ({ uci: word.split(":")[0], san: word.split(":")[1] }));

function clockText(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const twoDigits = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(rest)}`;
}

function menOf(fen) {
  const ranks = fen.split(" ")[0].split("/").reverse();
  return [...ranks.join("").replace(/\d/g, (count) => NO_MAN.repeat(count))];
}

// The plies before a position, so that an even number has White to move.
function plyOf(fen) {
  const [, turn, , , , number] = fen.split(" ");
  return 2 * Math.max((number ?? 1) - 1, 0) + (turn === "b");
}

function isCastling(men, move) {
  const [from, to] = endsOf(move);
  return men[to] !== NO_MAN && isWhite(men[from]) === isWhite(men[to]);
}

// The squares that the moving man leaves and reaches.
function pathOf(men, move) {
  const [from, to] = endsOf(move);
  return [from, isCastling(men, move) ? from - (from % 8) + (to > from ? 6 : 2) : to];
}

function afterMove(before, move) {
  const men = [...before], [from, to] = endsOf(move), man = before[from];
  if (move === "0000") return men;
  men[from] = NO_MAN;
  if (isCastling(before, move)) {
    const king = pathOf(before, move)[1];
    men[to] = NO_MAN;
    men[king] = man;
    men[to > from ? king - 1 : king + 1] = before[to];
    return men;
  }
  const isEnPassant = man.toLowerCase() === "p" && from % 8 !== to % 8 && before[to] === NO_MAN;
  if (isEnPassant) men[from - (from % 8) + (to % 8)] = NO_MAN;
  men[to] = !move[4] ? man : isWhite(man) ? move[4].toUpperCase() : move[4];
  return men;
}

// The men after some moves, and the last one's squares.
function replay(fen, moves) {
  let men = menOf(fen), last = [];
  for (const move of moves) {
    last = move === "0000" ? [] : pathOf(men, move);
    men = afterMove(men, move);
  }
  return { men, last };
}

class Board {
  flipped = false;

  constructor(svg = shape("svg", {})) {
    this.svg = filled(svg, { class: "board", viewBox: `0 0 ${8 * SQUARE} ${8 * SQUARE}`, role: "img", "aria-label": "Board" }, []);
  }

  corner(square) {
    const shown = this.flipped ? 63 - square : square;
    return [(shown % 8) * SQUARE, (7 - (shown >> 3)) * SQUARE];
  }

  pointOf(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  squareAt(event) {
    const [column, row] = this.pointOf(event).map((at) => Math.floor(at / SQUARE));
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    const square = column + 8 * (7 - row);
    return this.flipped ? 63 - square : square;
  }

  // `fills` and `labels` go by square.
  show({ men, last = [], lit = [], arrow = null, cursor = null, fills = {}, labels = {} }) {
    const under = [], over = [];
    men.forEach((man, square) => {
      const [x, y] = this.corner(square), box = { x, y, width: SQUARE, height: SQUARE };
      under.push(shape("rect", { ...box, class: (square + (square >> 3)) % 2 ? "light" : "dark" }));
      if (fills[square]) under.push(shape("rect", { ...box, fill: fills[square] }));
      if (last.includes(square)) under.push(shape("rect", { ...box, class: "last" }));
      if (lit.includes(square)) under.push(shape("rect", { ...box, class: "lit", "data-square": square }));
      if (square === cursor) over.push(shape("rect", { ...box, class: "cursor" }));
      if (x === 0) under.push(shape("text", { x: 1, y: y + 8, class: "coordinate" }, squareName(square)[1]));
      if (y === 7 * SQUARE) under.push(shape("text", { x: x + SQUARE - 6, y: y + SQUARE - 2, class: "coordinate" }, FILES[square % 8]));
      if (man !== NO_MAN) over.push(shape("use", { href: `#man-${man}`, x, y, "data-square": square }));
      const height = man === NO_MAN ? SQUARE / 2 + 4 : SQUARE - 3;
      if (square in labels) over.push(shape("text", { x: x + SQUARE / 2, y: y + height, class: "label" }, labels[square]));
    });
    if (arrow) {
      const [x1, y1, x2, y2] = pathOf(men, arrow).flatMap((square) => this.corner(square)).map((at) => at + SQUARE / 2);
      over.push(shape("line", { x1, y1, x2, y2, class: "arrow" }));
    }
    this.svg.replaceChildren(...under, ...over);
  }
}

function numbered(san, ply, isFirst) {
  const number = Math.floor(ply / 2) + 1;
  return (ply % 2 === 0 ? `${number}. ` : isFirst ? `${number}... ` : "") + san;
}

const moveButton = (text, isCurrent, onclick, kind = "") =>
  make("button", { class: `move ${kind} ${isCurrent ? "current" : ""}`, onclick }, text);

function scrollToCurrent(list) {
  list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - list.clientHeight / 2 + 12;
}

// The page's place is kept in its address, so that a reload finds it again.
const savedPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const savePlace = (place) => location.replace(`#${new URLSearchParams(place)}`);

// `actions` go by a key's name, and return false to leave the key to the browser.
function onKeys(actions) {
  document.onkeydown = (event) => {
    const isOurs = actions[event.key] && !(event.target.matches("input") || event.altKey || event.ctrlKey || event.metaKey);
    if (isOurs && actions[event.key](event) !== false) event.preventDefault();
  };
}
