// What a review can do with the program behind it: try any move, and ask why a position stands as it does.
const WAITING = "The engine is looking…";

const askAbout = (action, at, body = {}) =>
  ask(`review/${action}`, { fen: game.fen, moves: movesTo(at).map((move) => move.uci), ...body });

const explorer = {
  // They are fetched when the position is first shown.
  movesAt(at) {
    if (at.offered) return at.offered;
    at.offered = [];
    askAbout("moves", at).then(({ legal, error }) => {
      at.offered = error ? null : parseMoves(legal);
      if (at === node && !error) drawBoard();
    });
    return [];
  },

  async tryMove(move) {
    const from = node, seen = [from.next, ...from.children, ...(from.tried ?? [])];
    // A move of one of the engine's lines has no verdict of its own yet.
    const known = seen.find((one) => one?.uci === move.uci && !one.line?.judged);
    soundOfMove(move);
    if (known) return show(known);
    const line = { title: `If ${numbered(move.san, from.ply, true)}`, back: inGame() };
    const tried = tree.add(from, { ...move, line, text: WAITING });
    show(tried);
    const { error, ...judgement } = await askAbout("try", from, { move: move.uci });
    if (error) tried.text = `That failed: ${error}.`;
    else {
      tree.addEngineLines(Object.assign(tried, judgement));
      [tried.next, from.tried] = [tried.replyLine[0], [...(from.tried ?? []), tried]];
    }
    if (node === tried) draw();
  },

  // In practice, for a move that the review has not looked at. Returns whether the exercise now knows it.
  async judge(asked, move) {
    Object.assign(asked, { tried: { move }, message: WAITING });
    draw();
    const { error, refusal, reply } = await askAbout("practise", asked.node.parent, { move: move.uci });
    if (error) Object.assign(asked, { tried: null, message: `That failed: ${error}.` });
    else if (refusal) asked.node.wrong[move.uci] = [refusal, reply];
    else asked.node.good.push(move.uci);
    draw();
    return !error && !asked.solution;
  },

  async explain() {
    const at = node;
    if (at.explanation) return show(at);
    at.explanation = [WAITING];
    draw();
    const { error, sentences } = await askAbout("why", at);
    if (!at.explanation) return;
    at.explanation = error ? [`That failed: ${error}.`] : sentences;
    draw();
  },

  draw() {
    byId("why").hidden = Boolean(exercise);
    byId("why").classList.toggle("primary", Boolean(node.explanation));
  },
};
byId("why").onclick = explorer.explain;
