// One drill after another. The program judges each move, and `state` is its latest word.
const REPLY_MS = 500, SLIP_MS = 2200, LOOK_AGAIN_MS = 5000;
const board = new Board(byId("board")), mover = new Mover(board, attempt, drawBoard);
const kind = new URLSearchParams(location.search).get("kind");
let state = { drill: null }, line = [];  // The moves that are on the board.
let threat = null;  // The reply that punishes a wrong move, while that move is on the board.
let isBusy = false, isTyping = false, takesAllNew = Boolean(kind), slipTimer = null;

const playedMoves = () => parseMoves(state.drill.line);

function drawBoard() {
  const { drill } = state;
  if (!drill) {
    mover.offer([], []);
    return board.show({ men: menOf(data.fen) });
  }
  const start = { men: menOf(drill.fen), last: drill.last, check: drill.firstCheck };
  const position = line.length ? replayLine(drill.fen, line) : start;
  const canMove = !isBusy && line.length === playedMoves().length;
  mover.offer(position.men, canMove ? parseMoves(drill.legal) : []);
  board.flipped = !drill.isWhite;
  board.show({ ...position, threat, ...mover.marks });
}

function drawDrill({ drill, left }) {
  say("heading", drill.heading);
  byId("heading").className = drill.isSolved ? "good" : "";
  say("left", left ? `${left} to go` : "");
  say("message", drill.message);
  [byId("solving").hidden, byId("solved").hidden, mover.form.hidden] = [drill.isOver, !drill.isOver, drill.isOver];
  byId("source").href = drill.link;
  say("lesson", drill.lesson);
  say("origin", `From your game against ${[drill.opponent, dateText(drill.date)].filter(Boolean).join(", ")}.`);
  say("motif", drill.motif);
  say("return", drill.comesBack);
}

function draw() {
  [byId("drill").hidden, byId("finished").hidden] = [!state.drill, Boolean(state.drill)];
  if (state.drill) drawDrill(state);
  else {
    say("finished-heading", state.heading);
    say("outlook", state.outlook);
    [byId("more").hidden, byId("all-drills").hidden] = [!state.hasMore, !kind];
  }
  drawBoard();
}

// Returns whether the program has answered with a new state.
async function act(action, body = {}) {
  if (isBusy) return false;
  isBusy = true;
  const answer = await ask(`drills/${action}`, { kind, takes_all_new: takesAllNew, ...body });
  isBusy = false;
  // After a restart, or if another page has gone on, the program says which drill is open now.
  if (answer.error && !answer.isOffline && action !== "next") await next();
  say("problem", answer.error && !answer.isOffline ? `That failed: ${answer.error}.` : answer.problem);
  if (!answer.error) state = answer;
  return !answer.error;
}

function backToPosition() {
  clearTimeout(slipTimer);
  [line, threat] = [state.drill ? playedMoves() : [], null];
  drawBoard();
}

// The moves that the program has added to the line come one at a time.
async function playOut() {
  const { key } = state.drill;
  while (state.drill?.key === key && line.length < playedMoves().length) {
    line = playedMoves().slice(0, line.length + 1);
    soundOfMove(line.at(-1));
    drawBoard();
    if (line.length < playedMoves().length) await pause(REPLY_MS);
  }
}

async function attempt(move) {
  isTyping = document.activeElement === mover.input;
  line = [...playedMoves(), move];
  soundOfMove(move);
  drawBoard();
  say("message", `Checking ${move.san}…`);
  if (!(await act("move", { key: state.drill.key, move: move.uci }))) {
    backToPosition();
    return draw();
  }
  const { isOver, slip } = state.drill;
  if (isOver || slip) sound(slip ? "wrong" : "right");
  if (slip) [threat, slipTimer] = [slip.reply, setTimeout(backToPosition, SLIP_MS)];
  draw();
  if (isOver) byId("next").focus({ preventScroll: true });
  else if (!slip) pause(REPLY_MS).then(playOut);
}

async function next() {
  const isGoingOn = document.activeElement !== document.body;
  if (!(await act("next"))) return;
  backToPosition();
  draw();
  if (state.drill && isGoingOn) (isTyping ? mover.input : board.svg).focus({ preventScroll: true });
}

onClicks({
  next,
  more: () => { takesAllNew = true; next(); },
  hint: async () => {
    if (!(await act("hint", { key: state.drill.key }))) return;
    backToPosition();
    mover.selected = state.drill.hinted;
    draw();
  },
  answer: async () => {
    backToPosition();
    if (!(await act("answer", { key: state.drill.key }))) return;
    draw();
    byId("next").focus({ preventScroll: true });
    playOut();
  },
});
// A wrong move stays on the board for a moment, or until the person goes on.
const takeBackSlip = () => state.drill?.slip && !isBusy && line.length > playedMoves().length && backToPosition();
for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, takeBackSlip, { capture: true });
byId("solving").after(mover.form);
drawBoard();
next();
repeat(() => state.drill || next(), LOOK_AGAIN_MS);
