// Men are 64 letters from a1, with "." for none. Moves are in UCI, with castling as king takes rook.
// A page knows no rules: the program tells it which moves are legal.
const FILES = "abcdefgh", NO_MAN = ".";

const squareOf = (name) => FILES.indexOf(name[0]) + 8 * (name[1] - 1);
const squareName = (square) => FILES[square % 8] + (1 + (square >> 3));
const isWhite = (man) => man !== man.toLowerCase();
const endsOf = (move) => [squareOf(move), squareOf(move.slice(2))];

function parseMoves(text = "") {
  const words = text.split(" ").filter(Boolean);
  return words.map((word) => word.split(":")).map(([uci, san]) => ({ uci, san }));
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

// The same for moves that have their SAN, which also tells of the king that is in check.
function replayLine(fen, line) {
  const { men, last } = replay(fen, line.map((move) => move.uci));
  if (!/[+#]/.test(line.at(-1)?.san ?? "")) return { men, last };
  return { men, last, check: isWhite(men[last[1]]) ? "k" : "K" };
}

function numbered(san, ply, isFirst) {
  const number = Math.floor(ply / 2) + 1;
  return (ply % 2 === 0 ? `${number}. ` : isFirst ? `${number}... ` : "") + san;
}
