const GRAPH_WIDTH = 400, GRAPH_HEIGHT = 60, EVEN = 50;
const board = new Board(byId("board"));
let game, nodes, main, node, exercise = null;

const classOf = (one) => (one.verdict ? one.verdict : one.text ? "praised" : "");
const faults = () => main.filter((one) => one.verdict);
const inGame = () => node.line?.back ?? node;
const scoreText = (score) => (score[0] === "checkmate" ? "checkmate" : `${score[0]} for White`);
const paragraph = (kind, ...content) => make("p", { class: kind }, ...content);
const nodeButton = (one, isFirst, kind = classOf(one)) => moveButton(moveName(one, isFirst) + (one.symbol ?? ""), one === node, () => show(one), kind);
const lineOf = (title, line) => paragraph("", title, ...line.map((one, at) => nodeButton(one, at === 0)));

function clockText(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const twoDigits = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(rest)}`;
}

function drawPlayers() {
  const played = main.slice(1, main.indexOf(inGame()) + (exercise ? 0 : 1));
  (board.flipped ? ["upper", "lower"] : ["lower", "upper"]).forEach((id, side) => {
    const clock = played.findLast((one) => moverOf(one) === SIDES[side] && one.clock !== undefined)?.clock;
    byId(id).replaceChildren(make("span", {}, `${SIDES[side]}: ${game.names[side]}`), make("span", {}, clock === undefined ? "" : clockText(clock)));
  });
}

function drawBoard() {
  const best = node.line?.isEngine ? node.next : node.next?.bestLine?.[0];
  board.show(exercise?.view ?? { ...positionAt(game, node), arrow: best?.uci });
  board.svg.classList.toggle("side-line", Boolean(node.line));
  board.svg.classList.toggle("movable", Boolean(exercise));
}

function exerciseComment() {
  const heading = paragraph("note", `Mistake ${faults().indexOf(node) + 1} of ${faults().length} in this game`);
  const asked = [heading, paragraph(exercise.solution ? "praised" : "", exercise.message, " ", ...exercise.promotionButtons)];
  return exercise.solution ? [...asked, paragraph("", `${moveName(node)}: ${node.text}`), lineOf("Best:", node.bestLine)] : asked;
}

function gameComment() {
  const at = inGame(), { line } = node, parts = [];
  if (line) {
    const back = make("button", { id: "to-game", onclick: () => show(at) }, "Back to the game");
    parts.push(paragraph("", back, ` ${line.title}${line.score ? `: ${scoreText(line.score)}` : ""}`));
  } else {
    parts.push(paragraph("note", (node.parent ? moveName(node) : "Start") + (node.score ? `: ${scoreText(node.score)}` : "")));
    if (node.text) parts.push(paragraph(classOf(node), node.text));
  }
  if (node.comment) parts.push(paragraph("own", node.comment));
  if (line && !line.isEngine) return parts;
  if (at.bestLine?.length) parts.push(lineOf(at.bestLine[0].uci === at.uci ? "Best move:" : "Best instead:", at.bestLine));
  if (at.replyLine?.length) parts.push(lineOf("Engine's reply:", at.replyLine));
  return parts;
}

function drawComment() {
  byId("comment").replaceChildren(...(exercise ? exerciseComment() : gameComment()));
  byId("comment").classList.toggle("side-line", Boolean(node.line));
}

// The line that starts with a move, with the file's comments and variations in it.
function* listLine(first) {
  for (let one = first, isFirst = true; one; one = one.next) {
    yield nodeButton(one, isFirst, one.line ? "variation" : classOf(one));
    if (one.comment) yield make("span", { class: "own" }, ` ${one.comment} `);
    const others = one.parent.next === one ? one.parent.children.slice(1) : [];
    for (const other of others) yield* [" (", ...listLine(other), ") "];
    isFirst = others.length > 0 || Boolean(one.comment);
  }
}

function drawMoves() {
  byId("moves").replaceChildren(...(exercise ? [] : listLine(main[1])));
  if (node.line?.isEngine) byId("moves").querySelectorAll(".move:not(.variation)")[main.indexOf(inGame()) - 1].classList.add("current");
  scrollToCurrent(byId("moves"));
}

function drawGraph() {
  const x = (one) => ((one.ply - main[0].ply) * GRAPH_WIDTH) / Math.max(main.length - 1, 1);
  const y = (one) => GRAPH_HEIGHT * (1 - (one.score?.[1] ?? EVEN) / 100);
  const curve = main.map((one) => `${x(one)},${y(one)}`).join(" ");
  byId("graph").replaceChildren(
    shape("polygon", { points: `0,${GRAPH_HEIGHT} ${curve} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`, fill: "#eceef1" }),
    shape("line", { x1: 0, x2: GRAPH_WIDTH, y1: GRAPH_HEIGHT / 2, y2: GRAPH_HEIGHT / 2, stroke: "#8a8f98" }),
    shape("line", { x1: x(inGame()), x2: x(inGame()), y1: 0, y2: GRAPH_HEIGHT, stroke: "#2563a8", "stroke-width": 2 }),
    ...main.filter(classOf).map((one) => shape("circle", { cx: x(one), cy: y(one), r: 3, class: classOf(one), fill: "currentColor", stroke: "#fff" })));
}

function draw() {
  for (const part of [drawPlayers, drawBoard, drawComment, drawMoves, drawGraph]) part();
  byId("stepping").hidden = Boolean(exercise);
  byId("practising").hidden = !exercise;
  byId("practise").textContent = exercise ? "Review" : "Practise";
  byId("practise").disabled = !faults().length;
  savePlace({ game: data.indexOf(game) + 1, move: node.id, ...(board.flipped && { flipped: 1 }), ...(exercise && { practice: 1 }) });
}

function show(wanted) {
  [node, exercise] = [wanted ?? node, null];
  draw();
}

function practise(fault) {
  [node, exercise] = [fault, new Exercise(game, fault, draw)];
  board.flipped = moverOf(fault) === "Black";
  draw();
}

function openGame(number) {
  game = data[number];
  ({ nodes, main } = growTree(game));
  board.flipped = game.flipped;
  byId("games").value = number;
  byId("details").textContent = game.details;
  byId("players").replaceChildren(...game.players.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));
  show(main[0]);
}

const nextFault = (ply) => faults().find((one) => one.ply > ply);

// After a game's last mistake come those of the next game that has any.
function nextExercise() {
  if (nextFault(node.ply)) return practise(nextFault(node.ply));
  const number = data.findIndex((other, at) => at > data.indexOf(game) && other.moves.some((move) => move.verdict));
  if (number < 0) return show(node);
  openGame(number);
  practise(faults()[0]);
}

const buttons = {
  first: () => show(main[0]),
  back: () => show(node.parent?.line || !node.line ? node.parent : inGame()),
  forward: () => show(node.next),
  last: () => show(main.at(-1)),
  "next-fault": () => show(nextFault(inGame().ply) ?? faults()[0]),
  flip: () => { board.flipped = !board.flipped; draw(); },
  practise: () => (exercise ? show(node) : practise(nextFault(inGame().ply - 1) ?? faults()[0])),
  hint: () => exercise.hint(),
  answer: () => exercise.answer(),
  "next-exercise": nextExercise,
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
const inReview = (action) => () => !exercise && action();
onKeys({
  ArrowLeft: inReview(buttons.back),
  ArrowRight: inReview(buttons.forward),
  Home: inReview(buttons.first),
  End: inReview(buttons.last),
  ArrowDown: inReview(() => show(node.bestLine?.[0])),
  ArrowUp: inReview(() => show(inGame())),
});
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  show(main[Math.round(((event.clientX - box.left) / box.width) * (main.length - 1))]);
};
letMenMove(board, () => exercise);
byId("games").append(...data.map((one, number) => make("option", { value: number }, `${number + 1}. ${one.title}`)));
byId("games").onchange = (event) => { event.target.blur(); openGame(event.target.value); };

const place = savedPlace();
openGame(data[place.game - 1] ? place.game - 1 : 0);
if (place.game) board.flipped = Boolean(place.flipped);
if (place.practice && nodes[place.move]?.verdict) practise(nodes[place.move]);
else show(nodes[place.move]);
