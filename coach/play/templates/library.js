// The list of the person's games, a page at a time.
const REFRESH_MS = 1500;
let listing = data.listing, requests = 0;
const place = { page: Number(savedPlace().page) || 0, search: savedPlace().search ?? "" };
const drawn = {};

// A part that is drawn again loses the focus and any click in progress, so it is left alone while it is the same.
function drawIfChanged(id, content, elementsOf) {
  if (drawn[id] === JSON.stringify(content)) return;
  drawn[id] = JSON.stringify(content);
  byId(id).replaceChildren(...elementsOf(content));
}

async function resume(name) {
  const { error } = await ask("game/resume", { name });
  if (error) say("refusal", `That game cannot be resumed: ${error}.`);
  else location.assign("/#game");
}

function gameRow(game) {
  const file = make("a", { class: "button quiet file", href: `/games/${game.name}.pgn`, title: "Download" }, "PGN");
  if (game.error) return make("div", { class: "game unreadable" }, make("p", { class: "bad" }, game.error), file);
  const cell = (kind, ...content) => make("span", { class: kind }, ...content);
  const colour = game.colour ? `You had ${game.colour}` : "It is not known which side you had";
  const onclick = (event) => { event.preventDefault(); resume(game.name); };
  const link = game.canResume ? { href: "/#game", onclick } : { href: `/review/${game.name}` };
  return make("div", { class: "game" }, make("a", link,
    make("span", { class: `colour ${game.colour ?? "unknown"}`, role: "img", "aria-label": colour, title: colour }),
    cell("who", game.opponent, cell("note", game.rating ? ` ${game.rating}` : "")),
    cell("opening note", game.opening),
    cell("review note", game.review),
    game.canResume ? cell("result resume", "Resume") : cell(`result ${game.tone}`, game.result),
    cell("date note", dateText(game.date))), file);
}

async function change(action, body) {
  const { error } = await ask(`games/${action}`, body);
  say("refusal", error && `That failed: ${error}.`);
  await refresh();
  return !error;
}

async function claim(name) {
  if (await change("add-name", { name })) byId("naming").open = false;
}

function nameButtons({ own, others }) {
  const ownButton = (name) => make("button", { onclick: () => change("remove-name", { name }) }, `I am not ${name}`);
  const otherButton = ([name, games], at) => {
    const label = `I am ${name} (${counted(games, "game")})`;
    return make("button", { class: at ? "" : "primary", onclick: () => claim(name) }, label);
  };
  return [...others.map(otherButton), ...own.map(ownButton)];
}

function drawNames() {
  const { own, others } = listing.names;
  byId("naming").hidden = !own.length && !others.length;
  byId("naming").classList.toggle("asking", others.length > 0 && byId("naming").open);
  byId("naming-title").textContent = others.length ? "Which name is yours?" : `You play as ${own.join(" and ")}`;
  drawIfChanged("names", listing.names, nameButtons);
}

function drawReviewing() {
  const { done, all, inWork, isPaused, problem } = listing.reviews;
  byId("reviewing").hidden = done === all;
  say("reviewed", problem ?? `${isPaused ? "Paused" : "Reviewing"}: ${done} of ${counted(all, "game")} done.`);
  byId("reviewed-share").value = all ? (done + inWork) / all : 0;
  byId("pause").textContent = isPaused ? "Go on" : "Pause";
}

function draw() {
  const { games, count, page, pages } = listing;
  const nothing = place.search ? "No game fits that." : "No games yet. Play one, or add your own.";
  drawNames();
  drawReviewing();
  byId("count").textContent = counted(count, "game");
  const rows = () => (count ? games.map(gameRow) : [make("p", { class: "note" }, nothing)]);
  drawIfChanged("games", [games, nothing], rows);
  byId("paging").hidden = pages < 2;
  byId("place").textContent = `Page ${page + 1} of ${pages}`;
  [byId("newer").disabled, byId("older").disabled] = [page === 0, page === pages - 1];
}

// Answers can overtake one another, so only that to the latest request is drawn.
async function refresh() {
  const request = ++requests, answer = await ask("games/list", place);
  if (request === requests && !answer.error) {
    listing = answer;
    draw();
  }
  return answer;
}

function goTo(wanted) {
  savePlace(Object.assign(place, wanted));
  return refresh();
}

function askForName() {
  byId("naming").open = listing.names.others.length > 0;
  drawNames();
}

onClicks({
  newer: () => goTo({ page: listing.page - 1 }).then(() => byId("list").scrollIntoView()),
  older: () => goTo({ page: listing.page + 1 }).then(() => byId("list").scrollIntoView()),
  pause: () => change("pause", { is_paused: !listing.reviews.isPaused }),
});
byId("search").value = place.search;
byId("search").oninput = ({ target }) => goTo({ search: target.value, page: 0 });
byId("own-name").onsubmit = (event) => {
  event.preventDefault();
  claim(byId("name").value);
  byId("name").value = "";
};
listenForGames(refresh, askForName);
repeat(refresh, REFRESH_MS);
draw();
if (!listing.names.own.length) askForName();
if (place.page || place.search) refresh();
