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

  attempt(move) {
    const best = this.node.bestLine[0], [words, reply] = this.node.wrong[move.uci] ?? ["is not good enough"];
    if (move.uci === best.uci) return this.solve(move, `Right: ${move.san} is the best move.`);
    if (this.node.good.includes(move.uci)) return this.solve(move, `Right: ${move.san} is about as good as the best, ${best.san}.`);
    const isOld = move.uci === this.node.uci, answer = this.node.replyLine[0];
    this.slips++;
    this.tried = { move: move.uci, reply: isOld ? answer?.uci : reply };
    this.message = isOld ? `${move.san} is the move of the game${answer ? `, and is met by ${answer.san}` : ""}. Try another.` : `${move.san} ${words}. Try again.`;
  }

  solve(move, message) {
    this.outcome = this.hints || this.slips ? "later" : "at once";
    Object.assign(this, { solution: move, message, tried: null });
  }

  // Returns the square of the man to move.
  hint() {
    const [from, to] = pathOf(this.position.men, this.node.bestLine[0].uci);
    this.tried = null;
    this.message = `Hint: move the man on ${squareName(from)}${this.hints++ ? ` to the ${FILES[to % 8]}-file` : ""}.`;
    return from;
  }

  answer() {
    this.solve(this.node.bestLine[0], `The best move is ${this.node.bestLine[0].san}.`);
    this.outcome = "shown";
  }

  get view() {
    const { men } = this.position, move = this.solution?.uci ?? this.tried?.move;
    if (this.shown) return positionAt(this.game, this.shown);
    return move ? { men: afterMove(men, move), last: pathOf(men, move), arrow: this.tried?.reply } : this.position;
  }
}

// All mistakes of all games. Those that most players would avoid come first.
class Practice {
  outcomes = new Map();

  constructor(games, first) {
    const faultsOf = (game) => growTree(game).main.filter((one) => one.verdict).sort((one, other) => other.ease - one.ease).map((one) => ({ game, id: one.id }));
    this.queue = [...games.slice(first), ...games.slice(0, first)].flatMap(faultsOf);
  }

  placeOf(game, node) {
    return this.queue.findIndex((one) => one.game === game && one.id === node.id);
  }

  get summary() {
    const count = (outcome) => [...this.outcomes.values()].filter((one) => one === outcome).length;
    const [atOnce, later] = [count("at once"), count("later")], all = this.queue.length;
    return `That was the last. Of ${all} mistake${all === 1 ? "" : "s"} you put ${atOnce} right at once, and ${later} after a hint or a slip. ${all - atOnce - later} were shown or left out.`;
  }
}
