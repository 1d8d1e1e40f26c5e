// Lets a person move on a board: by click, drag, touch, the arrow keys, or by typing the move.
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class Mover {
  men = [];
  legal = [];
  selected = null;
  cursor = null;

  // `redraw` must show the board with `marks`.
  constructor(board, onMove, redraw) {
    Object.assign(this, { board, onMove, redraw });
    this.prompt = make("div", { class: "promotion", role: "group", "aria-label": "Promotion", hidden: "" });
    const frame = make("div", { class: "frame" });
    board.svg.replaceWith(frame);
    frame.append(board.svg, this.prompt);
    this.input = make("input", { id: "typed", placeholder: "Type a move, as Nf3", "aria-label": "Your move", autocomplete: "off", autocapitalize: "off" });
    this.form = make("form", { class: "controls", onsubmit: (event) => this.submit(event) }, this.input, make("button", {}, "Move"));
    this.input.oninput = () => this.input.setCustomValidity("");
    this.listenToPointer();
    this.listenToKeys();
  }

  offer(men, legal) {
    if (String(men) !== String(this.men) || !legal.length) this.cancel();
    Object.assign(this, { men, legal });
    this.board.svg.classList.toggle("movable", legal.length > 0);
  }

  cancel() {
    this.selected = null;
    this.prompt.hidden = true;
  }

  get marks() {
    const targets = this.legal.map(({ uci }) => pathOf(this.men, uci)).filter(([from]) => from === this.selected);
    return { lit: [this.selected], cursor: this.legal.length ? this.cursor : null, labels: Object.fromEntries(targets.map(([, to]) => [to, "●"])) };
  }

  // Castling goes by the king's new square or by the rook's, but a plain move to that square comes first.
  movesBetween(from, to) {
    const direct = this.legal.filter(({ uci }) => String(endsOf(uci)) === String([from, to]));
    return direct.length ? direct : this.legal.filter(({ uci }) => String(pathOf(this.men, uci)) === String([from, to]));
  }

  play(move) {
    this.cancel();
    this.onMove(move);
  }

  askPromotion(moves) {
    const choice = (move) => make("button", { onclick: () => { this.board.svg.focus(); this.play(move); } }, PROMOTIONS[move.uci[4]]);
    const buttons = Object.keys(PROMOTIONS).map((letter) => choice(moves.find(({ uci }) => uci[4] === letter)));
    this.prompt.replaceChildren(make("p", {}, "Promote to:"), ...buttons);
    this.redraw();
    // After the click that asked for it, which would otherwise land on one of its buttons.
    setTimeout(() => { this.prompt.hidden = false; buttons[0].focus({ preventScroll: true }); }, 50);
  }

  // Returns whether the selected man could go there.
  release(square) {
    const moves = square === this.selected ? [] : this.movesBetween(this.selected, square);
    if (moves.length === 1) this.play(moves[0]);
    else if (moves.length) this.askPromotion(moves);
    else this.redraw();
    return moves.length > 0;
  }

  // Returns whether a man was picked up.
  press(square) {
    if (!this.legal.length || square === null || this.release(square)) return false;
    this.cancel();
    this.selected = this.legal.some(({ uci }) => squareOf(uci) === square) ? square : null;
    this.redraw();
    return this.selected !== null;
  }

  submit(event) {
    event.preventDefault();
    const plain = (text) => text.replace(/[-+#x=!?\s]/g, "").replaceAll("0", "O"), typed = plain(this.input.value);
    const spellings = (move) => [plain(move.san), move.uci, pathOf(this.men, move.uci).map(squareName).join("") + move.uci.slice(4)];
    const matching = (fold) => this.legal.filter((move) => spellings(move).map(fold).includes(fold(typed)));
    const [move] = [matching(String), matching((text) => text.toLowerCase())].find((moves) => moves.length === 1) ?? [];
    this.input.setCustomValidity(move ? "" : this.legal.length ? "That is not one legal move." : "It is not your move.");
    if (!this.input.reportValidity()) return;
    this.input.value = "";
    this.play(move);
  }

  listenToPointer() {
    const { board } = this;
    this.held = null;
    board.svg.onpointerdown = (event) => {
      const square = board.squareAt(event);
      this.cursor = null;
      if (event.button === 0 && this.press(square)) {
        this.held = board.svg.appendChild(board.svg.querySelector(`use[data-square="${square}"]`));
        board.svg.setPointerCapture(event.pointerId);
      }
    };
    board.svg.onpointermove = (event) => {
      const [x, y] = board.pointOf(event).map((at) => at - SQUARE / 2);
      if (this.held) filled(this.held, { x, y }, []);
    };
    board.svg.onpointerup = board.svg.onpointercancel = (event) => {
      const wasHeld = this.held;
      this.held = null;
      if (wasHeld) this.release(event.type === "pointerup" ? board.squareAt(event) : null);
    };
  }

  listenToKeys() {
    const { board } = this;
    filled(board.svg, { tabindex: 0, role: "application", "aria-label": "Board. To move, use the arrow keys and Enter" }, []);
    board.svg.onkeydown = (event) => {
      const step = CURSOR_STEPS[event.key], direction = board.flipped ? -1 : 1;
      if (!this.legal.length || !(step || ["Enter", " ", "Escape"].includes(event.key))) return;
      event.preventDefault();
      event.stopPropagation();
      if (this.cursor === null) this.cursor = squareOf(board.flipped ? "e7" : "e2");
      else if (step) this.cursor = clamp((this.cursor % 8) + direction * step[0], 0, 7) + 8 * clamp((this.cursor >> 3) + direction * step[1], 0, 7);
      else if (event.key === "Escape") this.cancel();
      else this.press(this.cursor);
      this.redraw();
    };
  }
}
