const GRAPH_WIDTH = 400, GRAPH_HEIGHT = 60, EVEN = 50;
const board = new Board(byId("board"));
const mover = new Mover(board, attempt, drawBoard);
let game, nodes, main, node, practice, exercise = null;

const classOf = (one) => one.kind ?? "";
const faults = () => main.filter((one) => one.verdict);
const inGame = () => node.line?.back ?? node;
const paragraph = (kind, ...content) => make("p", { class: kind }, ...content);
const nodeButton = (one, isFirst, kind = classOf(one)) => moveButton(moveName(one, isFirst) + (one.symbol ?? ""), one === node, () => show(one), kind);
const lineOf = (title, line) => paragraph("", title, ...line.map((one, at) => nodeButton(one, at === 0)));

function drawPlayers() {
  const played = main.slice(1, main.indexOf(inGame()) + (exercise ? 0 : 1));
  (board.flipped ? ["upper", "lower"] : ["lower", "upper"]).forEach((id, side) => {
    const clock = played.findLast((one) => moverOf(one) === SIDES[side] && one.clock !== undefined)?.clock;
    byId(id).replaceChildren(make("span", {}, `${SIDES[side]}: ${game.names[side]}`), make("span", {}, clock === undefined ? "" : clockText(clock)));
  });
}

function drawBoard() {
  const best = node.line?.isEngine ? node.next : node.next?.bestLine?.[0];
  mover.offer(exercise?.position.men ?? [], exercise?.legal ?? []);
  board.show(exercise ? { ...exercise.view, ...mover.marks } : { ...positionAt(game, node), arrow: best?.uci });
  board.svg.classList.toggle("side-line", Boolean(node.line));
}

function exerciseComment() {
  const heading = paragraph("note", `Mistake ${practice.placeOf(game, node) + 1} of ${practice.queue.length}`);
  const asked = [heading, paragraph(exercise.solution ? "praised" : "", exercise.message)];
  const step = (one, at) => moveButton(moveName(one, at === 0), one === exercise.shown, () => { exercise.shown = one; draw(); });
  return exercise.solution ? [...asked, paragraph("", `${moveName(node)}: ${node.text}`), paragraph("", "Best:", ...node.bestLine.map(step))] : asked;
}

function gameComment() {
  const at = inGame(), { line } = node, parts = [];
  if (line) {
    const back = make("button", { id: "to-game", onclick: () => show(at) }, "Back to the game");
    parts.push(paragraph("", back, ` ${line.title}${line.score ? `: ${line.score[0]}` : ""}`));
  } else {
    parts.push(paragraph("note", (node.parent ? moveName(node) : "Start") + (node.score ? `: ${node.score[0]}` : "")));
    if (node.text) parts.push(paragraph(classOf(node), node.text));
  }
  if (!node.parent && game.judged.length === 1) parts.push(paragraph("note", `Only ${game.judged[0]}'s moves are judged.`));
  if (node.comment) parts.push(paragraph("own", node.comment));
  if (line && !line.isEngine) return parts;
  if (at.bestLine?.length) parts.push(lineOf(at.bestLine[0].uci === at.uci ? "Best move:" : "Best instead:", at.bestLine));
  if (at.replyLine?.length) parts.push(lineOf("Engine's reply:", at.replyLine));
  return parts;
}

function drawComment() {
  byId("comment").replaceChildren(...(exercise ? exerciseComment() : gameComment()));
  byId("comment").scrollTop = 0;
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
  byId("practising").hidden = mover.form.hidden = !exercise;
  byId("moves").hidden = Boolean(exercise);
  byId("hint").disabled = byId("answer").disabled = Boolean(exercise?.solution);
  byId("practise").textContent = exercise ? "Review" : "Practise";
  byId("practise").disabled = !faults().length;
  savePlace({ game: data.indexOf(game) + 1, move: node.id, ...(board.flipped && { flipped: 1 }), ...(exercise && { practice: 1 }) });
}

function show(wanted) {
  [node, exercise] = [wanted ?? node, null];
  draw();
}

function practise({ game: its, id }) {
  if (its !== game) openGame(data.indexOf(its));
  [node, exercise] = [nodes[id], new Exercise(game, nodes[id])];
  board.flipped = moverOf(node) === "Black";
  draw();
}

function startPractice(id = null) {
  practice = new Practice(data, data.indexOf(game));
  practise(id === null ? practice.queue[0] : { game, id });
}

function attempt(move) {
  exercise.attempt(move);
  draw();
}

// A wrong move stays on the board with its refutation, until the next touch or key.
function takeBackSlip() {
  if (!exercise?.tried) return;
  exercise.tried = null;
  drawBoard();
}

function openGame(number) {
  game = data[number];
  ({ nodes, main } = growTree(game));
  board.flipped = game.flipped;
  byId("games").value = number;
  byId("details").textContent = game.details;
  const columns = game.players.map((column, at) => [game.judged[at], ...column]);
  [...byId("players").rows].forEach((row, at) => row.replaceChildren(row.cells[0], ...columns.map((column) => make(at ? "td" : "th", {}, column[at]))));
  show(main[0]);
}

const nextFault = (ply) => faults().find((one) => one.ply > ply);

function nextExercise() {
  const place = practice.placeOf(game, node);
  practice.outcomes.set(place, exercise.outcome);
  if (practice.queue[place + 1]) return practise(practice.queue[place + 1]);
  show(node);
  byId("comment").replaceChildren(paragraph("", practice.summary));
  byId("practise").focus();
}

const buttons = {
  first: () => show(main[0]),
  back: () => show(node.parent?.line || !node.line ? node.parent : inGame()),
  forward: () => show(node.next),
  last: () => show(main.at(-1)),
  "next-fault": () => show(nextFault(inGame().ply) ?? faults()[0]),
  flip: () => { board.flipped = !board.flipped; draw(); },
  practise: () => (exercise ? show(node) : startPractice(inGame().verdict ? inGame().id : null)),
  hint: () => { mover.selected = exercise.hint(); draw(); },
  answer: () => { exercise.answer(); draw(); byId("next-exercise").focus(); },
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
for (const kind of ["pointerdown", "keydown"]) board.svg.parentNode.addEventListener(kind, takeBackSlip, { capture: true });
byId("practising").after(mover.form);
byId("games").append(...data.map((one, number) => make("option", { value: number }, `${number + 1}. ${one.title}`)));
byId("games").onchange = (event) => { event.target.blur(); openGame(event.target.value); };

const place = savedPlace();
openGame(data[place.game - 1] ? place.game - 1 : 0);
if (place.game) board.flipped = Boolean(place.flipped);
if (place.practice && nodes[place.move]?.verdict) startPractice(Number(place.move));
else show(nodes[place.move]);
