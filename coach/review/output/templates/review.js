// Stepping through reviewed games, and practising their mistakes.
const board = new Board(byId("board")), mover = new Mover(board, play, drawBoard);
let game, tree, node, practice, exercise = null;

const inGame = () => node.line?.back ?? node;
const paragraph = (kind, ...content) => make("p", { class: kind }, ...content);
const withSymbol = (text, one) => text + (one.symbol ?? "");
const lineButton = (one, isFirst, kind = "") =>
  moveButton(withSymbol(moveName(one, isFirst), one), one === node, () => show(one), kind);
const lineOf = (title, line) => paragraph("", title, ...line.map((one, at) => lineButton(one, at === 0)));

function drawPlayers() {
  const played = movesTo(exercise ? node.parent : inGame());
  (board.flipped ? ["upper", "lower"] : ["lower", "upper"]).forEach((id, side) => {
    const seconds = played.findLast((one) => moverOf(one) === SIDES[side] && one.clock !== undefined)?.clock;
    const clock = make("span", { class: "note" }, seconds === undefined ? "" : clockText(seconds));
    byId(id).replaceChildren(make("span", {}, `${SIDES[side]}: ${game.names[side]}`), clock);
  });
}

function arrows() {
  if (node.verdict && !node.isMiss && node.replyLine.length) return { threat: node.replyLine[0].uci };
  const best = node.line?.judged ? node.next : node.replyLine?.[0] ?? node.next?.bestLine?.[0];
  return { arrow: best?.uci };
}

function drawBoard() {
  const position = exercise?.position ?? positionAt(game, node);
  mover.offer(position.men, exercise?.legal ?? explorer?.movesAt(node) ?? []);
  const badge = node.symbol && { text: node.symbol, kind: node.kind ?? "" };
  board.show({ ...(exercise ? exercise.view : { ...position, ...arrows(), badge }), ...mover.marks });
  board.svg.classList.toggle("side-line", Boolean(node.line));
}

function drawGauge() {
  const gauge = byId("gauge"), score = node.score ?? node.line?.score;
  gauge.hidden = Boolean(exercise);
  gauge.classList.toggle("flipped", board.flipped);
  if (score) gauge.firstChild.style.height = `${score[1]}%`;
}

function exerciseComment() {
  const heading = paragraph("note", `Mistake ${practice.outcomes.length + 1} of ${practice.queue.length}`);
  const asked = [heading, paragraph(exercise.solution ? "praised" : "", exercise.message)];
  if (!exercise.solution) return asked;
  const step = (one, at) =>
    moveButton(moveName(one, at === 0), one === exercise.shown, () => { exercise.shown = one; draw(); });
  const played = paragraph("", `${moveName(node)}: ${node.text}`);
  return [...asked, played, paragraph("", "Best:", ...node.bestLine.map(step))];
}

function* introduction() {
  for (const [at, [accuracy]] of game.players.entries()) {
    if (accuracy.includes("%")) yield paragraph("", `${game.judged[at]}'s accuracy: `, make("b", {}, accuracy));
  }
  if (game.judged.length === 1) yield paragraph("note", `Only ${game.judged[0]}'s moves are judged.`);
  if (explorer) yield paragraph("note", "Move a piece at any point to see the engine's answer.");
}

// An explanation has a score of its own, and a line's count to mate holds only at its start.
function scoreText() {
  if (node.explanation) return "";
  if (node.san?.endsWith("#")) return "checkmate";
  const [words, , isMate] = node.score ?? node.line?.score ?? [];
  return isMate && !node.score ? "" : words;
}

function* gameComment() {
  const { line } = node, judged = line?.judged ?? node;
  const title = line?.title ?? (node.parent ? moveName(node) : "Start");
  if (line) yield make("button", { id: "to-game", onclick: () => show(inGame()) }, "Back to the game");
  yield paragraph("note", [title, scoreText()].filter(Boolean).join(": "));
  if (node.explanation) {
    yield* node.explanation.map((sentence) => paragraph("", sentence));
    return;
  }
  if (node.text) yield paragraph(node.kind ?? "", node.text);
  if (!node.parent) yield* introduction();
  if (node === tree.main.at(-1) && game.result) yield paragraph("", make("b", {}, game.result));
  if (node.comment) yield paragraph("own", node.comment);
  const isBest = judged.bestLine?.[0]?.uci === judged.uci;
  if (judged.bestLine?.length) yield lineOf(isBest ? "Best move:" : "Best instead:", judged.bestLine);
  if (judged.replyLine?.length) yield lineOf("Engine's reply:", judged.replyLine);
}

function drawComment() {
  byId("comment").replaceChildren(...(exercise ? exerciseComment() : gameComment()));
  byId("comment").scrollTop = 0;
}

// What the file has after a move: its comment, and the variations in its place.
function* asideOf(one) {
  if (one.comment) yield make("span", { class: "own" }, ` ${one.comment} `);
  if (one.parent.next !== one) return;
  for (const other of one.parent.children.slice(1)) yield* [" (", ...variation(other), ") "];
}

function* variation(first) {
  for (let one = first, isFirst = true; one; one = one.next) {
    const aside = [...asideOf(one)];
    yield* [lineButton(one, isFirst, "variation"), ...aside];
    isFirst = aside.length > 0;
  }
}

function drawMoves() {
  const current = node.parent?.children.includes(node) ? node : inGame();
  const button = (one) => moveButton(withSymbol(one.san, one), one === current, () => show(one), one.kind);
  const moves = tree.main.slice(1).map((one) => ({ ply: one.ply - 1, button: button(one), aside: [...asideOf(one)] }));
  byId("moves").replaceChildren(...(exercise ? [] : scoreSheet(moves)));
  scrollToCurrent(byId("moves"));
}

function draw() {
  for (const part of [drawPlayers, drawBoard, drawGauge, drawComment, drawMoves]) part();
  drawGraph(byId("graph"), tree.main, inGame(), show);
  byId("stepping").hidden = byId("moves").hidden = Boolean(exercise);
  byId("practising").hidden = !exercise;
  mover.form.hidden = !exercise && !explorer;
  byId("hint").disabled = byId("answer").disabled = Boolean(exercise?.solution);
  byId("next-fault").disabled = !tree.faults.length;
  byId("practise").textContent = exercise ? "Back to the review" : "Practise";
  explorer?.draw();
  const modes = { ...(board.flipped && { flipped: 1 }), ...(exercise && { practice: 1 }) };
  savePlace({ game: data.indexOf(game) + 1, move: (node.id < tree.lasting ? node : inGame()).id, ...modes });
}

function show(wanted) {
  delete node?.explanation;
  [node, exercise] = [wanted ?? node, null];
  draw();
}

function nextExercise() {
  if (!practice.current) {
    show(node);
    byId("comment").replaceChildren(paragraph("", practice.summary));
    return byId("practise").focus({ preventScroll: true });
  }
  if (practice.current.game !== game) openGame(practice.current.game);
  node = tree.nodes[practice.current.id];
  exercise = new Exercise(game, node);
  board.flipped = moverOf(node) === "Black";
  scrollTo(0, 0);
  draw();
}

function startPractice(id) {
  practice = new Practice(data, game, id);
  nextExercise();
}

async function play(move) {
  if (!exercise) return explorer.tryMove(move);
  const asked = exercise;
  if (explorer && !asked.isJudged(move) && !(await explorer.judge(asked, move))) return;
  asked.attempt(move);
  draw();
}

// A wrong move stays on the board with its refutation, until the next touch or key.
function takeBackSlip() {
  if (!exercise?.tried) return;
  exercise.tried = null;
  drawBoard();
}

function openGame(wanted) {
  [game, tree, board.flipped] = [wanted, new Tree(wanted), wanted.flipped];
  if (byId("games")) byId("games").value = data.indexOf(game);
  byId("details").textContent = game.details;
  const columns = game.players.map((column, at) => [game.judged[at], ...column]);
  for (const [at, row] of [...byId("players").rows].entries()) {
    row.replaceChildren(row.cells[0], ...columns.map((column) => make(at ? "td" : "th", {}, column[at])));
  }
  show(tree.main[0]);
}

const buttons = {
  first: () => show(tree.main[0]),
  back: () => show(node.line?.judged && !node.parent.line ? inGame() : node.parent),
  forward: () => show(node.next),
  last: () => show(tree.main.at(-1)),
  "next-fault": () => show(tree.faults.find((one) => one.ply > inGame().ply) ?? tree.faults[0]),
  flip: () => { board.flipped = !board.flipped; draw(); },
  practise: () => (exercise ? show(node) : startPractice(inGame().id)),
  hint: () => { mover.selected = exercise.hint(); draw(); },
  answer: () => { exercise.answer(); draw(); byId("next-exercise").focus(); },
  "next-exercise": () => { practice.outcomes.push(exercise.outcome); nextExercise(); },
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
for (const kind of ["pointerdown", "keydown"]) board.svg.parentNode.addEventListener(kind, takeBackSlip, true);
byId("actions").append(mover.form);
board.svg.after(byId("gauge"));
if (byId("games")) {
  byId("games").append(...data.map((one, number) => make("option", { value: number }, `${number + 1}. ${one.title}`)));
  byId("games").onchange = ({ target }) => { target.blur(); openGame(data[target.value]); };
}

const place = savedPlace();
openGame(data[place.game - 1] ?? data[0]);
if (place.game) board.flipped = Boolean(place.flipped);
if (place.practice) startPractice(Number(place.move));
else show(tree.main[place.ply] ?? tree.nodes[place.move]);
