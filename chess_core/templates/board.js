// The one board. It draws what it is told, and slides a man that has changed its square.
const SQUARE = 45, SLIDE_MS = 180, BADGE_RADIUS = 8;
const MOST_CHANGED_SQUARES = 4;  // By one move: castling. More is a jump to another position.
const ARROW_HEAD = { length: 17, halfWidth: 12 }, ARROW_HALF_WIDTH = 4, ARROW_GAP = 10;

class Board {
  flipped = false;
  men = [];
  held = null;  // The square of a man that is being dragged, and the point where he is.
  dropped = null;  // The square that a dragged man was put on. He need not slide there.
  layers = { under: shape("g", {}), men: shape("g", {}), over: shape("g", {}) };

  constructor(svg = shape("svg", {})) {
    const viewBox = `0 0 ${8 * SQUARE} ${8 * SQUARE}`;
    this.svg = filled(svg, { class: "board", viewBox, role: "img", "aria-label": "Board" }, []);
    this.svg.replaceChildren(...Object.values(this.layers));
  }

  corner(square) {
    const shown = this.flipped ? 63 - square : square;
    return [(shown % 8) * SQUARE, (7 - (shown >> 3)) * SQUARE];
  }

  middle(square) {
    return this.corner(square).map((at) => at + SQUARE / 2);
  }

  pointOf(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  squareAt(event) {
    const [column, row] = this.pointOf(event).map((at) => Math.floor(at / SQUARE));
    if (Math.min(column, row) < 0 || Math.max(column, row) > 7) return null;
    const square = column + 8 * (7 - row);
    return this.flipped ? 63 - square : square;
  }

  // `last`, `lit`, `premove` and `targets` list squares, and `fills` and `labels` go by square.
  // `check` is the letter of a king. `arrow` is a good move, and `threat` is one that punishes.
  // `badge` has the `text` and `kind` of a mark for the last move.
  show({ men, last = [], lit = [], premove = [], targets = [], check = null, ...rest }) {
    const { arrow = null, threat = null, badge = null, cursor = null, fills = {}, labels = {} } = rest;
    const under = [], over = [];
    men.forEach((man, square) => {
      const [x, y] = this.corner(square), [cx, cy] = this.middle(square), box = { x, y, width: SQUARE, height: SQUARE };
      const shade = (square + (square >> 3)) % 2 ? "light" : "dark";
      under.push(shape("rect", { ...box, class: shade }));
      if (fills[square]) under.push(shape("rect", { ...box, fill: fills[square] }));
      for (const [kind, squares] of Object.entries({ last, lit, premove })) {
        if (squares.includes(square)) under.push(shape("rect", { ...box, class: kind, "data-square": square }));
      }
      if (man === check) under.push(shape("rect", { ...box, class: "check", "data-square": square }));
      if (targets.includes(square)) {
        const look = man === NO_MAN ? { r: 7, class: "dot" } : { r: 20, class: "ring" };
        under.push(shape("circle", { cx, cy, ...look }));
      }
      under.push(...this.coordinates(square, shade));
      if (square === cursor) over.push(shape("rect", { ...box, class: "cursor" }));
      const height = man === NO_MAN ? SQUARE / 2 + 4 : SQUARE - 3;
      if (square in labels) over.push(shape("text", { x: cx, y: y + height, class: "label" }, labels[square]));
    });
    if (arrow) over.push(this.arrow(pathOf(men, arrow), "arrow"));
    if (threat) over.push(this.arrow(pathOf(men, threat), "arrow threat"));
    if (badge && last.length) over.push(this.badge(last[1], badge));
    this.layers.under.replaceChildren(...under);
    this.layers.over.replaceChildren(...over);
    this.showMen(men);
  }

  * coordinates(square, shade) {
    const [x, y] = this.corner(square), [file, rank] = squareName(square), kind = `coordinate on-${shade}`;
    if (x === 0) yield shape("text", { x: 1.5, y: y + 8, class: kind }, rank);
    if (y === 7 * SQUARE) yield shape("text", { x: x + SQUARE - 6, y: y + SQUARE - 2, class: kind }, file);
  }

  badge(square, { text, kind }) {
    const [x, y] = this.corner(square), transform = `translate(${x + SQUARE - BADGE_RADIUS} ${y + BADGE_RADIUS})`;
    const parts = [shape("circle", { r: BADGE_RADIUS }), shape("text", { y: 3.2 }, text)];
    return shape("g", { class: `badge ${kind}`, transform }, ...parts);
  }

  arrow(squares, kind) {
    const [[x1, y1], [x2, y2]] = squares.map((square) => this.middle(square));
    const tip = Math.hypot(x2 - x1, y2 - y1), neck = tip - ARROW_HEAD.length;
    const half = [[ARROW_GAP, ARROW_HALF_WIDTH], [neck, ARROW_HALF_WIDTH], [neck, ARROW_HEAD.halfWidth]];
    const points = [...half, [tip, 0], ...half.map(([along, across]) => [along, -across]).reverse()].join(" ");
    const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    return shape("polygon", { points, class: kind, transform: `translate(${x1} ${y1}) rotate(${degrees})` });
  }

  // The men are drawn again only when they change, so that a slide or a drag goes on through other changes.
  showMen(men) {
    const before = this.men, isTurned = this.flipped !== this.wasFlipped;
    if (!isTurned && String(men) === String(before)) return;
    [this.men, this.wasFlipped] = [[...men], this.flipped];
    this.layers.men.replaceChildren(...men.flatMap((man, square) => {
      const [x, y] = this.corner(square);
      return man === NO_MAN ? [] : [shape("use", { href: `#man-${man}`, x, y, "data-square": square })];
    }));
    if (!isTurned && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.slideFrom(before);
    this.dropped = null;
    if (this.held) this.hold(men[this.held.square] === before[this.held.square] ? this.held : null);
  }

  manOn(square) {
    return this.layers.men.querySelector(`[data-square="${square}"]`);
  }

  slideFrom(before) {
    const changed = [...this.men.keys()].filter((square) => this.men[square] !== before[square]);
    if (changed.length > MOST_CHANGED_SQUARES) return;
    for (const to of changed.filter((square) => this.men[square] !== NO_MAN && square !== this.dropped)) {
      const from = changed.find((square) => before[square] === this.men[to]);
      if (from === undefined) continue;
      const [[x1, y1], [x2, y2]] = [this.corner(from), this.corner(to)];
      const transform = [`translate(${x1 - x2}px, ${y1 - y2}px)`, "none"];
      this.layers.men.appendChild(this.manOn(to)).animate({ transform }, { duration: SLIDE_MS, easing: "ease-out" });
    }
  }

  // Puts a man under the pointer, or with null back on his square.
  hold(held) {
    const square = (held ?? this.held)?.square, man = this.manOn(square);
    this.held = held;
    if (!man) return;
    const [x, y] = held ? held.point.map((at) => at - SQUARE / 2) : this.corner(square);
    filled(man, { x, y }, []);
    if (held && man.nextSibling) this.layers.men.append(man);
  }
}

// A man by himself, as for a button.
const manPicture = (man) =>
  shape("svg", { class: "man", viewBox: `0 0 ${SQUARE} ${SQUARE}`, "aria-hidden": "true" },
    shape("use", { href: `#man-${man}` }));
