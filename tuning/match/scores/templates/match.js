const COLOURS = ["#2563a8", "#c8641b", "#15781b", "#c0392b", "#7d5ba6", "#5c636e", "#0b8f8f", "#9a8000"];
const CHART_WIDTH = 400, CHART_HEIGHT = 120, ROWS_AT_ONCE = 50;
// In pawns. Beyond the first a game is decided, however the engines count.
const DECIDED = 3, DISAGREEMENT = 1;
const POLL_MS = 1000, SILENT_SECONDS = 20;
const RESULTS = { 1: "1-0", 0.5: "½-½", 0: "0-1" }, FILTERS = ["engine", "result", "cause"];

const games = new Map(data.games.map(([number, white, black, points, cause]) => [number, { number, white, black, points, cause }]));
const board = new Board(byId("board"));
let rowsShown = ROWS_AT_ONCE, game = null, ply = 0;

function loadScript(name, onload, onerror) {
  const script = make("script", { src: `${data.folder}/${name}?${Date.now()}` });
  script.onload = () => { script.remove(); onload(); };
  script.onerror = () => { script.remove(); onerror(); };
  document.head.append(script);
}

function drawChart(svg, curves, ...more) {
  svg.setAttribute("viewBox", `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`);
  const lines = curves.map((points, at) => shape("polyline", { points: points.join(" "), stroke: COLOURS[at % COLOURS.length] }));
  svg.replaceChildren(...more, ...lines);
}

function drawTimes() {
  const entries = data.times.map((times) => Object.entries(times));
  const lastMove = Math.max(1, ...entries.flat().map(([number]) => number));
  const most = Math.max(0.001, ...entries.flat().map(([, seconds]) => seconds));
  const point = ([number, seconds]) => [(number / lastMove) * CHART_WIDTH, (1 - (0.85 * seconds) / most) * CHART_HEIGHT];
  drawChart(byId("times"), entries.map((times) => times.map(point)),
    shape("text", { x: 3, y: 14 }, `${most.toPrecision(2)} s`),
    shape("text", { x: CHART_WIDTH - 3, y: CHART_HEIGHT - 4, "text-anchor": "end" }, `move ${lastMove}`));
  byId("times-legend").append(...data.names.map((name, at) => make("span", { style: `color: ${COLOURS[at % COLOURS.length]}` }, `■ ${name} `)));
}

// The list.

const loserOf = (one) => (one.points === 0.5 ? null : one.points ? one.black : one.white);

// Games 2n and 2n + 1 are a pair.
function sweptEngine(one) {
  const other = games.get(one.number ^ 1);
  return other && loserOf(one) === loserOf(other) ? loserOf(one) : null;
}

function drawList() {
  const [chosen, result, cause] = FILTERS.map((id) => byId(id).value);
  const engine = chosen === "" ? null : Number(chosen), judged = engine ?? 0;
  const plays = (one, who) => one.white === who || one.black === who;
  const resultOf = (one) => (loserOf(one) === null ? "drawn" : !plays(one, judged) ? null : loserOf(one) === judged ? "lost" : "won");
  const rank = (one) => (sweptEngine(one) === judged ? 0 : sweptEngine(one) !== null && engine === null ? 1 : 2);
  const found = [...games.values()]
    .filter((one) => (engine === null || plays(one, engine)) && (!result || resultOf(one) === result) && (!cause || one.cause === cause))
    .sort((one, other) => rank(one) - rank(other) || one.number - other.number);
  const name = (one, who) => make("div", { class: sweptEngine(one) === who ? "swept" : "" }, data.names[who] + (sweptEngine(one) === who ? " (lost the pair 0-2)" : ""));
  byId("games").replaceChildren(...found.slice(0, rowsShown).map((one) =>
    make("tr", { onclick: () => openGame(one.number) },
      make("td", {}, make("button", {}, one.number + 1)),
      make("td", { class: "text" }, name(one, one.white), name(one, one.black)),
      make("td", {}, RESULTS[one.points]),
      make("td", { class: "text" }, one.cause))));
  byId("count").textContent = `${found.length} games, with pairs lost 0-2 first. Won and lost are by ${data.names[judged]}.`;
  byId("more").hidden = found.length <= rowsShown;
}

function save() {
  const place = Object.fromEntries(FILTERS.filter((id) => byId(id).value).map((id) => [id, byId(id).value]));
  savePlace({ ...place, ...(game ? { game: game.number + 1, ply } : { list: "" }) });
}

function addFilter(id, title, choices) {
  const options = choices.map(([value, text]) => make("option", { value }, text));
  byId(id).append(make("option", { value: "" }, title), ...options);
  byId(id).value = savedPlace()[id] ?? "";
  byId(id).onchange = () => { rowsShown = ROWS_AT_ONCE; drawList(); save(); };
}

// One game.

// The files of games call this.
function addPlies(number, content) {
  if (!games.has(number)) return;
  const firstPly = plyOf(content.fen);
  const plies = content.plies.map(([san, seconds, depth, centipawns, mate], at) => {
    const side = (firstPly + at) % 2;
    if (centipawns === null && mate === null) return { san, side, seconds };
    const lead = (side ? -1 : 1) * (mate === null ? centipawns / 100 : mate > 0 ? Infinity : -Infinity);
    const score = (lead < 0 ? "-" : "+") + (mate === null ? Math.abs(lead).toFixed(2) : `M${Math.abs(mate)}`);
    return { san, side, score, pawns: clamp(lead, -DECIDED, DECIDED), depth, seconds };
  });
  Object.assign(games.get(number), content, { firstPly, plies, moves: content.moves.split(" ") });
}

// The plies played once an engine's score is first far from the other's just before, or 0.
function firstDisagreement() {
  const differs = (now, before) => now.score && before?.score && Math.abs(now.pawns - before.pawns) >= DISAGREEMENT;
  return 1 + game.plies.findIndex((now, at) => differs(now, game.plies[at - 1]));
}

function drawScores() {
  const lines = [game.white, game.black].map((engine, side) => {
    const last = game.plies.slice(0, ply).findLast((one) => one.side === side);
    const said = !last ? "–" : last.seconds === null ? "book" : last.score ? `${last.score}, depth ${last.depth}, ${last.seconds} s` : `${last.seconds} s`;
    return make("p", { style: `color: ${COLOURS[side]}` }, `${side ? "Black" : "White"}: ${said} · ${data.names[engine]}`);
  });
  byId("scores").replaceChildren(...lines);
  const x = (plies) => (plies * CHART_WIDTH) / Math.max(game.plies.length, 1), y = (pawns) => (0.5 - (0.48 * pawns) / DECIDED) * CHART_HEIGHT;
  const curve = (side) => game.plies.flatMap((one, at) => (one.side === side && one.score ? [[x(at + 1), y(one.pawns)]] : []));
  drawChart(byId("graph"), [curve(0), curve(1)],
    shape("line", { x1: 0, x2: CHART_WIDTH, y1: y(0), y2: y(0) }),
    shape("line", { x1: x(ply), x2: x(ply), y1: 0, y2: CHART_HEIGHT }),
    shape("text", { x: 3, y: 12 }, `+${DECIDED} for White`));
}

function show(wanted) {
  if (!game) return false;
  ply = clamp(wanted, 0, game.plies.length);
  board.show(replay(game.fen, game.moves.slice(0, ply)));
  drawScores();
  byId("moves").replaceChildren(...game.plies.map((one, at) =>
    moveButton(numbered(one.san, game.firstPly + at, at === 0), at + 1 === ply, () => show(at + 1))));
  scrollToCurrent(byId("moves"));
  save();
}

function openGame(number, wanted = null) {
  const one = games.get(number), missing = () => { byId("count").textContent = `Game ${number + 1} is not in the folder ${data.folder}, which must lie beside this page.`; };
  if (!one.plies) {
    loadScript(`games-${Math.floor(number / data.gamesPerFile)}.js`, () => (one.plies ? openGame(number, wanted) : missing()), missing);
    return;
  }
  game = one;
  const title = `Game ${number + 1}: ${data.names[one.white]} – ${data.names[one.black]}, ${RESULTS[one.points]}. ${one.reason}. `;
  byId("viewer-title").replaceChildren(title, one.log ? make("a", { href: one.log }, "Log") : "");
  const disagreement = firstDisagreement();
  byId("disagreement").disabled = !disagreement;
  byId("disagreement").textContent = disagreement ? "Where they first disagreed" : "They never disagreed by a pawn";
  byId("viewer").hidden = false;
  show(wanted ?? (disagreement || Infinity));
  byId("viewer").scrollIntoView();
}

// The games in progress.

let lastBeat = Date.now() / 1000;

// The live file calls this, with null once the run is over.
function showLive(state) {
  const isSilent = state && Date.now() / 1000 - state.time > SILENT_SECONDS;
  const hasEnded = data.running && !state, hasResumed = !data.running && state && !isSilent && state.time > data.written;
  // An open game comes back after a reload, but its reader would lose their place on the page.
  if (hasEnded || hasResumed || (state?.reported > games.size && !game)) location.reload();
  if (state?.recorded > games.size && state.sentence) {
    byId("sentence").textContent = state.sentence;
    byId("played").textContent = state.recorded;
    byId("behind").hidden = false;
  }
  if (!data.running) return;
  lastBeat = state?.time ?? lastBeat;
  byId("live").replaceChildren(...(state?.games ?? []).sort((one, other) => one.number - other.number).map((one) => {
    const live = new Board();
    live.show(replay(one.fen, one.moves));
    const move = Math.floor((plyOf(one.fen) + one.moves.length) / 2) + 1;
    return make("div", {}, live.svg, make("p", {}, `Game ${one.number + 1}, move ${move}: ${one.white} – ${one.black}`));
  }));
}

// A match that has ended may be extended, so every page listens.
function poll() {
  const next = () => {
    const isSilent = Date.now() / 1000 - lastBeat > SILENT_SECONDS;
    if (data.running) {
      byId("stopped").hidden = !isSilent;
      byId("playing").hidden = isSilent;
    }
    setTimeout(poll, POLL_MS);
  };
  loadScript(data.liveFile, next, next);
}

const buttons = {
  first: () => show(0),
  back: () => show(ply - 1),
  forward: () => show(ply + 1),
  last: () => show(Infinity),
  disagreement: () => show(firstDisagreement()),
  flip: () => { board.flipped = !board.flipped; show(ply); },
  close: () => { game = null; byId("viewer").hidden = true; save(); },
  more: () => { rowsShown += 4 * ROWS_AT_ONCE; drawList(); },
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
onKeys({ ArrowLeft: buttons.back, ArrowRight: buttons.forward });
byId("graph").onclick = (event) => {
  const box = byId("graph").getBoundingClientRect();
  show(Math.round(((event.clientX - box.left) / box.width) * game.plies.length));
};
addFilter("engine", "All engines", data.names.map((name, at) => [at, name]));
addFilter("result", "All results", ["lost", "drawn", "won"].map((result) => [result, result]));
addFilter("cause", "All causes", [...new Set([...games.values()].map((one) => one.cause))].sort().map((cause) => [cause, cause]));
drawTimes();
drawList();
if (games.has(savedPlace().game - 1)) openGame(savedPlace().game - 1, Number(savedPlace().ply) || 0);
poll();
