const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

// Finding a better move than the one that was played at `node`.
class Exercise {
  solution = null;
  tried = null;  // A wrong move that is on the board, with its reply.
  shown = null;  // A node of the best line, once it is solved.
  hints = 0;
  slips = 0;

  constructor(game, node) {
    Object.assign(this, { game, node, position: positionAt(game, node.parent) });
    this.message = `${moverOf(node)} played ${moveName(node)} here. Find a better move. ${node.difficulty ?? ""}`;
  }

  get legal() {
    return this.solution ? [] : parseMoves(this.node.legal);
  }

  isJudged({ uci }) {
    const { node } = this;
    return uci === node.uci || uci === node.bestLine[0].uci || node.good.includes(uci) || uci in node.wrong;
  }

  attempt(move) {
    const { node } = this, [best] = node.bestLine, [answer] = node.replyLine;
    if (move.uci === best.uci) this.solve(move, `Right: ${move.san} is the best move.`);
    else if (node.good.includes(move.uci)) {
      this.solve(move, `Right: ${move.san} is about as good as the best, ${best.san}.`);
    } else if (move.uci === node.uci) {
      this.refuse(move, `is the move of the game${answer ? `, and is met by ${answer.san}` : ""}`, answer?.uci);
    } else this.refuse(move, ...(node.wrong[move.uci] ?? ["is not good enough"]));
  }

  refuse(move, words, reply) {
    this.slips++;
    this.tried = { move, reply };
    this.message = `${move.san} ${words}. Try again.`;
  }

  solve(move, message) {
    this.outcome = this.hints || this.slips ? "later" : "at once";
    Object.assign(this, { solution: move, message, tried: null });
  }

  // Returns the square of the man to move.
  hint() {
    const [from, to] = pathOf(this.position.men, this.node.bestLine[0].uci);
    this.tried = null;
    const piece = PIECE_NAMES[this.position.men[from].toLowerCase()];
    const goal = this.hints++ ? ` to the ${FILES[to % 8]}-file` : "";
    this.message = `Hint: move the ${piece} on ${squareName(from)}${goal}.`;
    return from;
  }

  answer() {
    this.solve(this.node.bestLine[0], `The best move is ${this.node.bestLine[0].san}.`);
    this.outcome = "shown";
  }

  get view() {
    const move = this.solution ?? this.tried?.move;
    if (this.shown) return positionAt(this.game, this.shown);
    if (!move) return this.position;
    return { ...replayLine(this.game.fen, [...movesTo(this.node.parent), move]), threat: this.tried?.reply };
  }
}

// All mistakes of all games, from the open game on. Within a game, those that most players would avoid come first.
class Practice {
  outcomes = [];

  // `id` is that of a mistake in the open game, if that is to be the first.
  constructor(games, open, id) {
    const easiestFirst = (game) => new Tree(game).faults.sort((one, other) => other.ease - one.ease);
    const all = [...games.slice(games.indexOf(open)), ...games.slice(0, games.indexOf(open))]
      .flatMap((game) => easiestFirst(game).map((node) => ({ game, id: node.id })));
    const isFirst = (one) => one.game === open && one.id === id;
    this.queue = [...all.filter(isFirst), ...all.filter((one) => !isFirst(one))];
  }

  get current() {
    return this.queue[this.outcomes.length];
  }

  get summary() {
    const count = (outcome) => this.outcomes.filter((one) => one === outcome).length;
    const [atOnce, later, all] = [count("at once"), count("later"), this.queue.length];
    if (!all) return "There is no mistake to practise.";
    const parts = [[atOnce, "Right at once"], [later, "After a hint or a slip"], [all - atOnce - later, "Not solved"]];
    return `That was the last. ${parts.filter(([some]) => some).map(([some, how]) => `${how}: ${some}.`).join(" ")}`;
  }
}
