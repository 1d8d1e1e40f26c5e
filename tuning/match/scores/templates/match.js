const COLOURS = ["#2563a8", "#c8641b", "#15781b", "#c0392b", "#7d5ba6", "#5c636e", "#0b8f8f", "#9a8000"];
const CHART_WIDTH = 400, CHART_HEIGHT = 120, ROWS_AT_ONCE = 50;
// In pawns. Beyond the first a game is decided, however the engines count.
const DECIDED = 3, DISAGREEMENT = 1;
const POLL_MS = 1000, SILENT_SECONDS = 20;
const RESULTS = { 1: "1-0", 0.5: "½-½", 0: "0-1" }, FILTERS = ["engine", "result", "cause"];

const games = new Map();
const board = new Board(byId("board"));
let rowsShown = ROWS_AT_ONCE, game = null, ply = 0;

function loadScript(name, onload = () => {}, onerror = onload) {
  const script = make("script", { src: `${data.folder}/${name}?${Date.now()}` });
  script.onload = () => { script.remove(); onload(); };
  script.onerror = () => { script.remove(); onerror(); };
  document.head.append(script);
}

const colourOf = (at) => COLOURS[at % COLOURS.length];

function drawChart(svg, curves, ...more) {
  svg.setAttribute("viewBox", `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`);
  const lines = curves.map((points, at) => shape("polyline", { points: points.join(" "), stroke: colourOf(at) }));
  svg.replaceChildren(...more, ...lines);
}

function drawTimes(timesByEngine) {
  const entries = timesByEngine.map((times) => Object.entries(times));
  const lastMove = Math.max(1, ...entries.flat().map(([number]) => number));
  const most = Math.max(0.001, ...entries.flat().map(([, seconds]) => seconds));
  const point = ([number, seconds]) =>
    [(number / lastMove) * CHART_WIDTH, (1 - (0.85 * seconds) / most) * CHART_HEIGHT];
  drawChart(byId("times"), entries.map((times) => times.map(point)),
    shape("text", { x: 3, y: 14 }, `${most.toPrecision(2)} s`),
    shape("text", { x: CHART_WIDTH - 3, y: CHART_HEIGHT - 4, "text-anchor": "end" }, `move ${lastMove}`));
  const keys = data.names.map((name, at) => make("span", { style: `color: ${colourOf(at)}` }, `■ ${name}`));
  byId("times-legend").append(...keys);
}

// The list.

function loserOf(one) {
  if (one.points === 0.5) return null;
  return one.points ? one.black : one.white;
}

// The engine that lost both games of the pair, if any. Games 2n and 2n + 1 are a pair.
function sweptEngine(one) {
  const other = games.get(one.number ^ 1);
  return other && loserOf(one) === loserOf(other) ? loserOf(one) : null;
}

// With no engine chosen, every decisive game was won by one engine and lost by another.
function hasResult(one, result, engine) {
  const loser = loserOf(one);
  if (result === "drawn" || loser === null) return result === "drawn" && loser === null;
  return engine === null || (loser === engine) === (result === "lost");
}

function listRow(one) {
  const player = (who) => sweptEngine(one) === who
    ? make("div", { class: "swept" }, `${data.names[who]} (lost the pair 0-2)`)
    : make("div", {}, data.names[who]);
  return make("tr", { onclick: () => openGame(one.number) },
    make("td", {}, make("button", {}, one.number + 1)),
    make("td", {}, RESULTS[one.points]),
    make("td", { class: "text" }, player(one.white), player(one.black)),
    make("td", { class: "text" }, one.termination));
}

function drawList() {
  const [chosen, result, termination] = FILTERS.map((id) => byId(id).value);
  const engine = chosen === "" ? null : Number(chosen);
  function rank(one) {
    const swept = sweptEngine(one);
    if (swept === (engine ?? 0)) return 0;
    return swept !== null && engine === null ? 1 : 2;
  }
  const found = [...games.values()]
    .filter((one) => engine === null || one.white === engine || one.black === engine)
    .filter((one) => !result || hasResult(one, result, engine))
    .filter((one) => !termination || one.termination === termination)
    .sort((one, other) => rank(one) - rank(other) || one.number - other.number);
  byId("games").replaceChildren(...found.slice(0, rowsShown).map(listRow));
  byId("count").textContent = `${found.length} ${found.length === 1 ? "game" : "games"}, with pairs lost 0-2 first.`;
  byId("more").hidden = found.length <= rowsShown;
}

function save() {
  const place = Object.fromEntries(FILTERS.filter((id) => byId(id).value).map((id) => [id, byId(id).value]));
  savePlace({ ...place, ...(game ? { game: game.number + 1, ply } : { list: "" }) });
}

function addFilter(id, title, choices) {
  const options = choices.map(([value, text]) => make("option", { value }, text));
  byId(id).replaceChildren(make("option", { value: "" }, title), ...options);
  byId(id).value = savedPlace()[id] ?? "";
  byId(id).onchange = () => { rowsShown = ROWS_AT_ONCE; drawList(); save(); };
}

function showPlayed(played) {
  for (const [number, white, black, points, termination] of played.games) {
    if (!games.has(number)) games.set(number, { number, white, black, points, termination });
  }
  const terminations = new Set([...games.values()].map((one) => one.termination));
  addFilter("cause", "All endings", [...terminations].sort().map((name) => [name, name]));
  drawTimes(played.times);
  drawList();
}

// The file of tables calls this. Its parts are the report's own HTML, in which all names are escaped.
function showTables(played) {
  const anchor = game ? byId("viewer") : null, top = anchor?.getBoundingClientRect().top;
  const wereOpen = [...document.querySelectorAll("#tables details")].map((details) => details.open);
  for (const [id, html] of Object.entries(played.parts)) byId(id).innerHTML = html;
  document.querySelectorAll("#tables details").forEach((details, at) => { details.open = wereOpen[at]; });
  showPlayed(played);
  if (top < innerHeight) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

// One game.

// The files of games call this.
function addPlies(number, content) {
  if (!games.has(number)) return;
  const firstPly = plyOf(content.fen);
  const plies = content.plies.map(([san, seconds, depth, centipawns, mate], at) => {
    const side = (firstPly + at) % 2;
    if (centipawns === null && mate === null) return { san, side, seconds };
    const mateLead = mate > 0 ? Infinity : -Infinity;
    const moversLead = mate === null ? centipawns / 100 : mateLead;
    const lead = side ? -moversLead : moversLead;
    const score = (lead < 0 ? "-" : "+") + (mate === null ? Math.abs(lead).toFixed(2) : `M${Math.abs(mate)}`);
    return { san, side, score, pawns: clamp(lead, -DECIDED, DECIDED), depth, seconds };
  });
  Object.assign(games.get(number), content, { firstPly, plies, moves: content.moves.split(" ") });
}

// The plies played once an engine's score is first far from the other's just before, or 0.
function firstDisagreement() {
  const differs = (now, before) =>
    now.score && before?.score && Math.abs(now.pawns - before.pawns) >= DISAGREEMENT;
  return 1 + game.plies.findIndex((now, at) => differs(now, game.plies[at - 1]));
}

function plyText({ seconds, score, depth }) {
  if (seconds === null) return "book";
  return score ? `${score}, depth ${depth}, ${seconds} s` : `${seconds} s`;
}

function drawScores() {
  const lines = [game.white, game.black].map((engine, side) => {
    const last = game.plies.slice(0, ply).findLast((one) => one.side === side);
    const text = `${side ? "Black" : "White"}: ${last ? plyText(last) : "–"} · ${data.names[engine]}`;
    return make("p", { style: `color: ${colourOf(side)}` }, text);
  });
  byId("scores").replaceChildren(...lines);
  const x = (plies) => (plies * CHART_WIDTH) / Math.max(game.plies.length, 1);
  const y = (pawns) => (0.5 - (0.48 * pawns) / DECIDED) * CHART_HEIGHT;
  const curve = (side) =>
    game.plies.flatMap((one, at) => (one.side === side && one.score ? [[x(at + 1), y(one.pawns)]] : []));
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
  const one = games.get(number);
  function missing() {
    const text = `Game ${number + 1} is not in the folder ${data.folder}, which must lie beside this page.`;
    byId("count").textContent = text;
  }
  if (!one.plies) {
    const file = `games-${Math.floor(number / data.gamesPerFile)}.js`;
    loadScript(file, () => (one.plies ? openGame(number, wanted) : missing()), missing);
    return;
  }
  game = one;
  const players = `${data.names[one.white]} – ${data.names[one.black]}`;
  const title = `Game ${number + 1}: ${players}, ${RESULTS[one.points]}. ${one.reason}. `;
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
  const hasEnded = data.running && !state;
  const hasResumed = !data.running && state && !isSilent && state.time > data.written;
  if (hasEnded || hasResumed) location.reload();
  else if (state?.reported > games.size) loadScript(data.tablesFile);
  if (state?.recorded > games.size && state.sentence) {
    byId("sentence").textContent = state.sentence;
    byId("played").textContent = state.recorded;
    byId("behind").hidden = false;
  }
  if (!data.running) return;
  lastBeat = state?.time ?? lastBeat;
  const inProgress = (state?.games ?? []).sort((one, other) => one.number - other.number);
  byId("live").replaceChildren(...inProgress.map((one) => {
    const live = new Board();
    live.show(replay(one.fen, one.moves));
    const move = Math.floor((plyOf(one.fen) + one.moves.length) / 2) + 1;
    const caption = `Game ${one.number + 1}, move ${move}: ${one.white} – ${one.black}`;
    return make("div", {}, live.svg, make("p", {}, caption));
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
  loadScript(data.liveFile, next);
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
showPlayed(data);
if (games.has(savedPlace().game - 1)) openGame(savedPlace().game - 1, Number(savedPlace().ply) || 0);
poll();
