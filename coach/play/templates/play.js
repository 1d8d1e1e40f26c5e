// The first page: the form for a new game, or the game. The program holds the game, and `state` is its latest word.
const CLOCK_MS = 50;
const board = new Board(byId("board")), mover = new Mover(board, play, drawBoard);
const form = new SetupForm(byId("setup"), drawBoard);
const bars = { upper: new PlayerBar(byId("upper")), lower: new PlayerBar(byId("lower")) };
let state = data.state, heardAt = performance.now();
let sent = null;  // The person's move, which is on the board before the program has answered.
let shownPlies = null;  // While the person looks at an earlier position.
let notice = "", hint = null, isHome = false, isTurned = false, isResigning = false, wasLow = false;

const moves = () => [...parseMoves(state.game.moves), ...(sent ? [sent] : [])];
const isWatching = () => !isHome && !document.hidden;
const barOf = (isWhiteSide) => (isWhiteSide === board.flipped ? bars.upper : bars.lower);

function drawStartPosition() {
  const canMove = !form.fen && form.fields.side.value === "white" && (!state.game || state.game.outcome);
  board.flipped = form.isBlack;
  mover.offer(form.men, canMove ? parseMoves(data.firstMoves) : []);
  board.show({ men: form.men, ...mover.marks });
}

function drawBoard() {
  if (isHome) return drawStartPosition();
  const { game } = state, isLatest = shownPlies === null, line = moves().slice(0, shownPlies ?? undefined);
  const position = replayLine(game.fen, line), isOpen = isLatest && !game.outcome && !game.advice;
  const legal = isOpen && !sent ? parseMoves(game.legal) : [];
  board.flipped = game.setup.side === isTurned;
  mover.offer(position.men, legal, isOpen && !legal.length ? (game.setup.side ? "w" : "b") : null);
  const arrows = isLatest ? { arrow: hint, threat: game.advice?.reply } : {};
  board.show({ check: line.length ? null : game.firstCheck, ...position, ...arrows, ...mover.marks });
  for (const { isWhiteSide, name } of game.players) {
    barOf(isWhiteSide).name.textContent = name;
    barOf(isWhiteSide).showMaterial(position.men, isWhiteSide);
  }
  drawClocks();
  say("status", statusText());
}

function drawClocks() {
  if (isHome) return;
  const { players, setup } = state.game, passed = (performance.now() - heardAt) / 1000;
  for (const { isWhiteSide, seconds, isOnClock } of players) {
    const isRunning = isOnClock && byId("offline").hidden;
    const left = isRunning ? Math.max(seconds - passed, 0) : seconds;
    const isLow = barOf(isWhiteSide).showClock(left, setup.seconds, isRunning);
    if (isWhiteSide !== setup.side) continue;
    if (isLow && !wasLow && isRunning) sound("lowTime");
    wasLow = isLow;
  }
}

function statusText() {
  const { game } = state, last = moves().at(-1);
  if (notice) return notice;
  if (game.outcome || game.advice || game.isStalled) return "";
  if (isResigning) return "Resign this game?";
  if (shownPlies !== null) return "This is an earlier position.";
  if (mover.premove?.text) return `${mover.premove.text} is played next.`;
  if (sent || !game.legal) return "Plywood is thinking…";
  const isInCheck = last ? last.san.includes("+") : game.firstCheck;
  return `${last ? `Plywood played ${last.san}. ` : ""}${isInCheck ? "You are in check." : "Your move."}`;
}

function drawMoves() {
  const first = plyOf(state.game.fen), line = moves(), current = shownPlies ?? line.length;
  const button = (move, plies) => moveButton(move.san, plies === current, () => showPlies(plies));
  const cells = scoreSheet(line.map((move, at) => ({ ply: first + at, button: button(move, at + 1) })));
  byId("moves").replaceChildren(...cells);
  scrollToCurrent(byId("moves"));
}

// The one row of buttons that is shown.
function rowOfButtons({ outcome, advice, isStalled }) {
  if (outcome) return "ended";
  if (advice) return "advised";
  if (isStalled) return "stalled";
  return isResigning ? "resigning" : "actions";
}

function drawPanel() {
  const { game } = state, { outcome } = game;
  byId("result").hidden = !outcome;
  say("headline", outcome?.headline);
  say("how", outcome?.how);
  byId("headline").className = outcome?.isWon ? "good" : "";
  say("advice", game.advice?.text);
  for (const id of ["ended", "advised", "stalled", "resigning", "actions"]) byId(id).hidden = id !== rowOfButtons(game);
  byId("hint").disabled = byId("draw").disabled = !game.legal || Boolean(sent);
  byId("take-back").disabled = byId("reopen").disabled = game.keptByTakeBack === null;
  Object.assign(byId("review"), { href: `/review/${game.name}`, hidden: !game.moves });
  mover.form.hidden = Boolean(outcome);
  drawMoves();
}

function drawTrouble() {
  say("problem", state.problems.join(" "));
  byId("trouble").hidden = !state.problems.length;
  byId("rescue").hidden = state.isSaved;
}

function draw() {
  byId("home").hidden = !isHome;
  byId("game").hidden = byId("upper").hidden = byId("lower").hidden = isHome;
  byId("cancel").hidden = !state.game;
  drawBoard();
  drawTrouble();
  if (!isHome) drawPanel();
}

function showPlies(plies) {
  shownPlies = plies >= moves().length ? null : Math.max(plies, 0);
  draw();
}

function showHome(isWanted) {
  [isHome, mover.premove] = [isWanted, null];
  if (isHome) form.reset(state.game?.setup ?? data.usual);
  history.replaceState(null, "", isHome ? "/" : "/#game");
  draw();
  scrollTo(0, 0);
  if (!isWatching()) lookAway();
}

// What has happened between two states of the same game, for the ear.
function announce(before, after) {
  const line = parseMoves(after.moves);
  if (line.length > parseMoves(before.moves).length + (sent ? 1 : 0)) soundOfMove(line.at(-1));
  if (after.outcome && !before.outcome) sound(after.outcome.isWon ? "right" : "end");
  else if (after.advice && !before.advice) sound("wrong");
}

// Answers can overtake one another, so only a later state counts.
function hear(latest) {
  if (!latest || latest.version < state.version) return;
  const before = state;
  [state, heardAt] = [latest, performance.now()];
  if (latest.version === before.version) return drawTrouble();
  if (latest.game && latest.game.name === before.game?.name) announce(before.game, latest.game);
  if (latest.game?.moves !== before.game?.moves) shownPlies = null;
  [sent, notice, hint] = [null, "", null];
  if (latest.game) draw();
  else showHome(true);
}

async function act(action, body = {}) {
  const answer = await ask(`game/${action}`, body);
  hear(answer.state);
  return answer;
}

function tell(text) {
  notice = text;
  drawBoard();
}

async function start(setup) {
  const { error } = await act("new", { setup });
  if (error) {
    say("refusal", `The game cannot start: ${error}.`);
    return byId("refusal").scrollIntoView({ block: "center" });  // Clear of the button, which sticks to the bottom.
  }
  [isTurned, isResigning] = [false, false];
  showHome(false);
}

// A first move on the board beside the form starts the game.
async function play(move) {
  if (isHome) await start(form.setup);
  if (isHome) return;
  [sent, hint, notice, isResigning] = [move, null, "", false];
  soundOfMove(move);
  draw();
  const { error } = await act("move", { version: state.version, move: move.uci });
  if (!error) return;
  sent = null;
  draw();
}

// For what takes the engine a moment. The answer is dropped if the person has moved meanwhile.
async function consult(action, waiting, onAnswer) {
  const { version } = state;
  tell(waiting);
  const { answer, error } = await act(action, { version });
  if (state.version !== version || sent) return;
  if (error) tell(`That failed: ${error}.`);
  else onAnswer(answer);
}

function showHint(answer) {
  const [move] = parseMoves(answer);
  [hint, shownPlies] = [move.uci, null];
  tell(`Hint: ${move.san}.`);
}

function takeBack() {
  [mover.premove, isResigning] = [null, false];
  act("take-back", { kept: state.game.keptByTakeBack });
}

function askToResign(isAsked) {
  [isResigning, notice] = [isAsked, ""];
  draw();
  byId(isAsked ? "keep-playing" : "resign").focus({ preventScroll: true });
}

// With the other colour, unless the game began from a position of the person's choice.
function rematch() {
  const { setup } = state.game;
  start({ ...setup, side: setup.fen === data.usual.fen ? !setup.side : setup.side }).then(() => {
    if (!byId("refusal").hidden) showHome(true);
  });
}

// The clock runs only while this page shows it.
const lookAway = () => navigator.sendBeacon("/api/game/look-away");

async function watch() {
  for (;;) {
    if (!isWatching()) await pause(CLOCK_MS);
    else if ((await act("watch", { version: state.version })).error) await pause(RETRY_MS);
  }
}

const steps = {
  first: () => showPlies(0),
  back: () => showPlies((shownPlies ?? moves().length) - 1),
  forward: () => showPlies((shownPlies ?? Infinity) + 1),
  last: () => showPlies(Infinity),
};
onClicks({
  ...steps,
  flip: () => { isTurned = !isTurned; draw(); },
  hint: () => consult("hint", "Looking for a hint…", showHint),
  draw: () => consult("draw", "You offer a draw…", () => tell("Plywood declines the draw.")),
  "take-back": takeBack,
  retry: takeBack,
  reopen: takeBack,
  "play-on": () => act("play-on", { version: state.version }),
  "try-again": () => act("play-on", { version: state.version }),
  resign: () => askToResign(true),
  "keep-playing": () => askToResign(false),
  confirm: () => { isResigning = false; act("resign"); },
  rematch,
  new: () => showHome(true),
  cancel: () => showHome(false),
});
const inGame = (step) => () => !isHome && step();
onKeys({
  ArrowLeft: inGame(steps.back),
  ArrowRight: inGame(steps.forward),
  Home: inGame(steps.first),
  End: inGame(steps.last),
});
byId("setup").onsubmit = (event) => {
  event.preventDefault();
  start(form.setup);
};
byId("foot").prepend(mover.form);
window.onresize = () => scrollToCurrent(byId("moves"));
document.onvisibilitychange = () => document.hidden && lookAway();
setInterval(drawClocks, CLOCK_MS);
showHome(!state.game || (Boolean(state.game.outcome) && location.hash !== "#game"));
watch();
