// Lets a person move on a board: by click, drag, touch, the arrow keys, or by typing the move.
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const CURSOR_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PROMOTION_DELAY_MS = 50, LEAST_DRAG = 4;

const plainMove = (written) => written.replace(/[-+#x=!?\s]/g, "").replaceAll("0", "O");

// Whether a man could go from one square to another, if the board were otherwise to allow it.
function couldReach(men, from, to) {
  const files = Math.abs((to % 8) - (from % 8)), rise = (to >> 3) - (from >> 3), ranks = Math.abs(rise);
  const [ahead, homeRank] = isWhite(men[from]) ? [rise, 0] : [-rise, 7];
  const ranksFromHome = Math.abs((from >> 3) - homeRank), isStraight = !files || !ranks;
  const mayCastle = !ranksFromHome && !ranks && (files === 2 || men[to] === (isWhite(men[from]) ? "R" : "r"));
  return from !== to && {
    p: (ahead === 1 && files <= 1) || (ahead === 2 && !files && ranksFromHome === 1),
    n: files * ranks === 2,
    b: files === ranks,
    r: isStraight,
    q: isStraight || files === ranks,
    k: Math.max(files, ranks) === 1 || mayCastle,
  }[men[from].toLowerCase()];
}

class Mover {
  men = [];
  legal = [];
  selected = null;
  cursor = null;
  waiting = null;  // The side that may choose a move before its turn: "w", "b" or null.
  premove = null;  // That move: its two `squares`, or its `text`.

  // `redraw` must show the board with `marks`.
  constructor(board, onMove, redraw) {
    Object.assign(this, { board, onMove, redraw });
    this.prompt = make("div", { class: "promotion", role: "group", "aria-label": "Promotion", hidden: "" });
    const frame = make("div", { class: "frame" });
    board.svg.replaceWith(frame);
    frame.append(board.svg, this.prompt);
    const plainText = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    this.input = make("input", { id: "typed", placeholder: "Type a move", "aria-label": "Move", ...plainText });
    const form = { class: "controls typing", novalidate: "", onsubmit: (event) => this.submit(event) };
    this.form = make("form", form, this.input, make("button", {}, "Move"));
    this.input.oninput = () => this.input.setCustomValidity("");
    this.listenToPointer();
    this.listenToKeys();
  }

  offer(men, legal, waiting = null) {
    const hasChanged = String(men) !== String(this.men);
    const keepsMan = this.waiting && men[this.selected] === this.men[this.selected];
    if ((hasChanged && !keepsMan) || !(legal.length || waiting)) this.cancel();
    Object.assign(this, { men, legal, waiting });
    this.board.svg.classList.toggle("movable", this.isActive);
    if (this.premove && !waiting) this.playPremove();
  }

  get isActive() {
    return this.legal.length > 0 || this.waiting !== null;
  }

  cancel() {
    this.selected = null;
    this.prompt.hidden = true;
    this.board.hold(null);
  }

  get marks() {
    const paths = this.legal.map(({ uci }) => pathOf(this.men, uci)).filter(([from]) => from === this.selected);
    const [cursor, premove] = [this.isActive ? this.cursor : null, this.premove?.squares];
    return { lit: [this.selected], cursor, premove, targets: paths.map(([, to]) => to) };
  }

  // Castling goes by the king's new square or by the rook's, but a plain move to that square comes first.
  movesBetween(from, to) {
    const isWanted = (squares) => squares[0] === from && squares[1] === to;
    const direct = this.legal.filter(({ uci }) => isWanted(endsOf(uci)));
    return direct.length ? direct : this.legal.filter(({ uci }) => isWanted(pathOf(this.men, uci)));
  }

  // All the ways to write a move: with more or less of the square that it leaves, and with or without its promotion.
  spellingsOf({ san, uci }) {
    const [from, to] = pathOf(this.men, uci).map(squareName), promotion = uci.slice(4);
    const piece = san.match(/^[KQRBN]/)?.[0];
    const named = piece ? ["", ...from, from].map((origin) => piece + origin + to) : [];
    const unpromoted = promotion ? [plainMove(san).slice(0, -1), from + to] : [];
    return [plainMove(san), uci, from + to + promotion, ...named, ...unpromoted];
  }

  // Capitals count only where they tell moves apart, as Bxc3 from bxc3. And b2c3 is never B2c3.
  movesWritten(text) {
    const matching = (fold) =>
      this.legal.filter((move) => this.spellingsOf(move).map(fold).includes(fold(plainMove(text))));
    const exact = matching(String), namesSquares = /^([a-h][1-8]){2}$/.test(plainMove(text));
    return exact.length || namesSquares ? exact : matching((word) => word.toLowerCase());
  }

  moveWritten(text) {
    const moves = this.movesWritten(text);
    return moves.length === 1 ? moves[0] : null;
  }

  refusalOf(text) {
    const meanings = this.movesWritten(text).map(({ san }) => san).sort();
    return meanings.length ? `${text} can mean ${meanings.join(" or ")}.` : `${text} is not a legal move here.`;
  }

  play(move) {
    this.cancel();
    this.onMove(move);
  }

  // A premove that has turned out to be illegal is dropped. One that promotes takes a queen.
  playPremove() {
    const { squares, text } = this.premove, isUsual = ({ uci }) => !uci[4] || uci[4] === "q";
    const move = text ? this.moveWritten(text) : this.movesBetween(...squares).find(isUsual);
    this.premove = null;
    if (text) this.input.value = "";
    if (move) queueMicrotask(() => this.play(move));  // Once the page has drawn the position before it.
    else if (text && this.legal.length) this.refuse(this.refusalOf(text));
  }

  askPromotion(moves) {
    const buttons = Object.entries(PROMOTIONS).map(([letter, name]) => {
      const move = moves.find(({ uci }) => uci[4] === letter);
      const man = isWhite(this.men[this.selected]) ? letter.toUpperCase() : letter;
      const onclick = () => { this.board.svg.focus({ preventScroll: true }); this.play(move); };
      return make("button", { onclick }, manPicture(man), name);
    });
    this.prompt.replaceChildren(...buttons);
    this.redraw();
    // After the click that asked for it, which would otherwise land on one of its buttons.
    setTimeout(() => {
      this.prompt.hidden = this.selected === null;
      buttons[0].focus({ preventScroll: true });
    }, PROMOTION_DELAY_MS);
  }

  // Returns whether the selected man could go there.
  release(square) {
    if (this.selected === null || square === null || square === this.selected) return false;
    if (this.waiting) {
      if (!couldReach(this.men, this.selected, square)) return false;
      [this.premove, this.selected] = [{ squares: [this.selected, square] }, null];
      this.redraw();
      return true;
    }
    const moves = this.movesBetween(this.selected, square);
    if (moves.length === 1) this.play(moves[0]);
    else if (moves.length) this.askPromotion(moves);
    return moves.length > 0;
  }

  isOwn(square) {
    const isWhitesMove = this.waiting ? this.waiting === "w" : isWhite(this.men[squareOf(this.legal[0].uci)]);
    return this.men[square] !== NO_MAN && isWhite(this.men[square]) === isWhitesMove;
  }

  // Returns whether a man was picked up.
  press(square) {
    if (!this.isActive || square === null) return false;
    this.premove = null;
    if (this.release(square)) return false;
    this.cancel();
    this.selected = this.isOwn(square) ? square : null;
    this.redraw();
    return this.selected !== null;
  }

  forget() {
    this.premove = null;
    this.cancel();
    this.redraw();
  }

  refuse(message) {
    this.input.setCustomValidity(message);
    this.input.reportValidity();
  }

  submit(event) {
    event.preventDefault();
    const text = this.input.value.trim(), move = this.moveWritten(text);
    this.input.setCustomValidity("");
    if (!text) return;
    if (this.waiting) {
      this.premove = { text };
      this.redraw();
    } else if (move) {
      this.input.value = "";
      this.play(move);
    } else this.refuse(this.legal.length ? this.refusalOf(text) : "It is not your move.");
  }

  listenToPointer() {
    const { board } = this;
    let start = null;
    board.svg.onpointerdown = (event) => {
      this.cursor = null;
      start = event.button === 0 && this.press(board.squareAt(event)) ? board.pointOf(event) : null;
      if (start) board.svg.setPointerCapture(event.pointerId);
    };
    board.svg.onpointermove = (event) => {
      if (!start || this.selected === null) return;
      const point = board.pointOf(event), distance = Math.hypot(point[0] - start[0], point[1] - start[1]);
      if (board.held || distance >= LEAST_DRAG) board.hold({ square: this.selected, point });
    };
    board.svg.onpointerup = board.svg.onpointercancel = (event) => {
      const square = start && event.type === "pointerup" ? board.squareAt(event) : null;
      start = null;
      board.hold(null);
      board.dropped = square;
      this.release(square);
      board.dropped = null;
    };
    board.svg.oncontextmenu = (event) => {
      if (!this.isActive) return;
      event.preventDefault();
      this.forget();
    };
  }

  stepCursor([files, ranks]) {
    const direction = this.board.flipped ? -1 : 1;
    const file = clamp((this.cursor % 8) + direction * files, 0, 7);
    const rank = clamp((this.cursor >> 3) + direction * ranks, 0, 7);
    this.cursor = file + 8 * rank;
  }

  // Enter calls up a cursor. Until then the arrow keys are the page's, which steps through the game with them.
  listenToKeys() {
    const { board } = this, label = "Board. To move, press Enter, and then use the arrow keys and Enter";
    filled(board.svg, { tabindex: 0, role: "application", "aria-label": label }, []);
    board.svg.onkeydown = (event) => {
      const step = this.cursor !== null && CURSOR_STEPS[event.key];
      if (!this.isActive || !(step || ["Enter", " ", "Escape"].includes(event.key))) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") {
        if (this.selected === null) this.cursor = null;
        this.forget();
      } else if (this.cursor === null) this.cursor = squareOf(board.flipped ? "e7" : "e2");
      else if (step) this.stepCursor(step);
      else this.press(this.cursor);
      this.redraw();
    };
  }
}
