// Finding a better move than the one that was played at `node`. It calls `redraw` whenever it has changed.
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

class Exercise {
  selected = null;
  solution = null;
  promotions = [];
  hints = 0;

  constructor(game, node, redraw) {
    Object.assign(this, { node, redraw, legal: parseMoves(node.legal), position: positionAt(game, node.parent) });
    this.message = `${moverOf(node)} played ${moveName(node)} here. Find a better move.`;
  }

  // Castling goes by the king's new square or by the rook's, but a plain move to that square comes first.
  movesBetween(from, to) {
    const direct = this.legal.filter(({ uci }) => String(endsOf(uci)) === String([from, to]));
    return direct.length ? direct : this.legal.filter(({ uci }) => String(pathOf(this.position.men, uci)) === String([from, to]));
  }

  // Returns whether a man was picked up.
  press(square) {
    if (this.solution || square === null || this.release(square)) return false;
    this.selected = this.legal.some(({ uci }) => squareOf(uci) === square) ? square : null;
    this.promotions = [];
    this.redraw();
    return this.selected !== null;
  }

  // Returns whether the selected man could go there.
  release(square) {
    const moves = square === this.selected ? [] : this.movesBetween(this.selected, square);
    if (moves.length === 1) this.attempt(moves[0]);
    else this.promotions = moves;
    this.redraw();
    return moves.length > 0;
  }

  attempt(move) {
    const best = this.node.bestLine[0];
    [this.selected, this.promotions] = [null, []];
    if (move.uci === best.uci) this.solve(move, `Right: ${move.san} is the best move.`);
    else if (this.node.good.includes(move.uci)) this.solve(move, `Right: ${move.san} is about as good as the best, ${best.san}.`);
    else if (move.uci === this.node.uci) this.message = `${move.san} is the move of the game. Try another.`;
    else this.message = `${move.san} is not good enough. Try again.`;
    this.redraw();
  }

  solve(move, message) {
    Object.assign(this, { solution: move, message, selected: null, promotions: [] });
  }

  hint() {
    if (this.solution) return;
    const [from, to] = pathOf(this.position.men, this.node.bestLine[0].uci);
    this.selected = from;
    this.message = `Hint: move the man on ${squareName(from)}${this.hints++ ? ` to the ${FILES[to % 8]}-file` : ""}.`;
    this.redraw();
  }

  answer() {
    this.solve(this.node.bestLine[0], `The best move is ${this.node.bestLine[0].san}.`);
    this.redraw();
  }

  get view() {
    const { men } = this.position;
    if (this.solution) return { men: afterMove(men, this.solution.uci), last: pathOf(men, this.solution.uci) };
    const targets = this.legal.map(({ uci }) => pathOf(men, uci)).filter(([from]) => from === this.selected);
    return { ...this.position, lit: [this.selected], labels: Object.fromEntries(targets.map(([, to]) => [to, "●"])) };
  }

  get promotionButtons() {
    return this.promotions.map((move) => make("button", { onclick: () => this.attempt(move) }, PROMOTIONS[move.uci[4]]));
  }
}

// Click, drag and touch all come as pointer events. `current` gives the exercise, if there is one.
function letMenMove(board, current) {
  let held = null;
  board.svg.onpointerdown = (event) => {
    const square = board.squareAt(event);
    if (event.button === 0 && current()?.press(square)) {
      held = board.svg.appendChild(board.svg.querySelector(`use[data-square="${square}"]`));
      board.svg.setPointerCapture(event.pointerId);
    }
  };
  board.svg.onpointermove = (event) => {
    const [x, y] = board.pointOf(event).map((at) => at - SQUARE / 2);
    if (held) filled(held, { x, y }, []);
  };
  board.svg.onpointerup = board.svg.onpointercancel = (event) => {
    if (held) current()?.release(event.type === "pointerup" ? board.squareAt(event) : null);
    held = null;
  };
}
