const SIDES = ["White", "Black"], WAITING_MS = 150, IDLE_MS = 1000, CLOCK_MS = 100;
const board = new Board(byId("board")), mover = new Mover(board, play, drawBoard), setup = byId("setup");
let state = data, heard = performance.now(), notice = "", arrow = null, isTurned = false, isOffline = false, isSure = false;

const personsSide = () => Number(!state.game.setup.side);

function drawBoard() {
  const { game } = state, position = replay(game.fen, parseMoves(game.moves).map((move) => move.uci));
  board.flipped = Boolean(personsSide()) !== isTurned;
  mover.offer(position.men, parseMoves(game.legal));
  board.show({ ...position, arrow, ...mover.marks });
}

function drawPlayers() {
  const { game } = state;
  (board.flipped ? ["upper", "lower"] : ["lower", "upper"]).forEach((id, side) => {
    const isRunning = game.running === side && !isOffline;
    const left = Math.max(game.clocks[side] - (isRunning ? (performance.now() - heard) / 1000 : 0), 0);
    const clock = make("span", { class: isRunning ? "running" : "" }, game.clocks[side] === null ? "" : clockText(Math.ceil(left)));
    byId(id).replaceChildren(make("span", {}, `${SIDES[side]}: ${game.names[side]}`), clock);
  });
}

function statusText() {
  const { game } = state, last = parseMoves(game.moves).at(-1);
  if (isOffline) return "Plywood is not running. Start it again with “plywood play”, and the game goes on.";
  if (notice || game.ending || game.advice) return [game.ending, game.advice, notice].filter(Boolean).join(" ");
  if (!game.legal) return "Plywood is thinking…";
  return `${last ? `Plywood played ${last.san}. ` : ""}${game.check ? "You are in check." : "Your move."}`;
}

function drawGame() {
  const { game } = state, moves = parseMoves(game.moves);
  drawBoard();
  drawPlayers();
  byId("status").textContent = statusText();
  byId("status").className = game.advice ? "coach" : game.ending ? "over" : "";
  byId("advised").hidden = !game.advice;
  byId("play-on").textContent = game.ending ? "Leave it" : "Play on";
  byId("actions").hidden = Boolean(game.advice);
  byId("hint").disabled = byId("draw").disabled = !game.legal;
  byId("take-back").disabled = !game.canTakeBack;
  byId("resign").disabled = mover.form.hidden = Boolean(game.ending);
  byId("resign").textContent = isSure ? "Really?" : "Resign";
  byId("review").hidden = !game.ending || !moves.length;
  byId("moves").replaceChildren(...moves.map((move, at) =>
    make("span", { class: `move ${at === moves.length - 1 ? "current" : ""}` }, numbered(move.san, plyOf(game.fen) + at, at === 0))));
  scrollToCurrent(byId("moves"));
}

function draw() {
  setup.hidden &&= Boolean(state.game);
  byId("game").hidden = !setup.hidden;
  byId("cancel").hidden = !state.game;
  byId("shelf").hidden = !state.games.length;
  byId("folder").textContent = `They are saved in ${state.folder}`;
  byId("games").replaceChildren(...state.games.map((name) =>
    make("p", {}, make("a", { href: `games/${name}.pgn` }, `${name}.pgn`), " ", make("button", { onclick: (event) => review(name, event.target) }, "Review"))));
  if (state.game) drawGame();
}

// Answers can overtake one another, so only a later state counts.
function hear(reply) {
  const isNews = reply.version > state.version, wasOffline = isOffline;
  isOffline = false;
  if (reply.version < state.version) return;
  [state, heard] = [reply, performance.now()];
  if (isNews) [notice, arrow, isSure] = ["", null, false];
  if (isNews || wasOffline) draw();
}

async function ask(path, body) {
  const posted = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ version: state.version, ...body }) };
  try {
    const reply = await (await fetch(path, body ? posted : {})).json();
    hear(reply);
    return reply;
  } catch {
    if (!isOffline) { isOffline = true; draw(); }
    return { error: "Plywood is not running." };
  }
}

function tell(text) {
  notice = text;
  draw();
}

// The opponent or the coach may have been quicker than a click. What does not depend on the position is asked again.
async function insist(action) {
  const { error } = await ask(action, {});
  if (error && !isOffline) await ask(action, {});
}

async function play(move) {
  await ask("move", { move: move.uci });
  ask("state");
}

async function review(name, button) {
  const label = button.textContent;
  [button.textContent, button.disabled] = ["Reviewing…", true];
  const { answer, error } = await ask("review", { name });
  [button.textContent, button.disabled] = [label, false];
  if (error) tell(error);
  else location.assign(answer);
}

function openSetup() {
  const { side, level, style, seconds, increment, has_coach: hasCoach } = state.game.setup, fields = setup.elements;
  [fields.side.value, fields.level.value, fields.style.value] = [side ? "white" : "black", level, style];
  [fields.minutes.value, fields.increment.value, fields.coach.checked] = [seconds ? seconds / 60 : "", increment || "", hasCoach];
  setup.hidden = false;
  draw();
}

setup.onsubmit = async (event) => {
  event.preventDefault();
  const { side, level, style, minutes, increment, fen, coach } = setup.elements;
  const { error } = await ask("new", { setup: {
    side: side.value === "random" ? Math.random() < 0.5 : side.value === "white",
    level: Number(level.value),
    style: style.value,
    seconds: 60 * minutes.value || null,
    increment: Number(increment.value),
    has_coach: coach.checked,
    ...(fen.value.trim() && { fen: fen.value.trim() }),
  } });
  byId("refusal").textContent = error ?? "";
  [setup.hidden, isTurned] = [!error, false];
  draw();
};

const buttons = {
  hint: async () => {
    const { answer } = await ask("hint", {});
    if (!answer) return;
    const [move] = parseMoves(answer);
    arrow = move.uci;
    tell(`Hint: ${move.san}.`);
  },
  draw: async () => { if ((await ask("draw", {})).answer === false) tell("Plywood declines, and plays on."); },
  resign: () => (isSure ? insist("resign") : ((isSure = true), draw())),
  "take-back": () => insist("take-back"),
  retry: () => insist("take-back"),
  "play-on": () => ask("play-on", {}),
  review: (event) => review(state.game.name, event.target),
  new: openSetup,
  cancel: () => { setup.hidden = true; draw(); },
  flip: () => { isTurned = !isTurned; draw(); },
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
byId("moves").before(mover.form);

let asked = 0;
setInterval(() => {
  if (state.game) drawPlayers();
  if (performance.now() - asked > (state.game?.waiting && !isOffline ? WAITING_MS : IDLE_MS)) {
    asked = performance.now();
    ask("state");
  }
}, CLOCK_MS);
draw();
