// The cells of a list of moves in two columns. Each move has its `ply` and its `button`, and perhaps an `aside`:
// what goes on a line of its own below it.
function* scoreSheet(moves) {
  let startsRow = true;
  for (const { ply, button, aside = [] } of moves) {
    const isBlacks = ply % 2 === 1;
    if (startsRow) yield make("span", { class: "number" }, `${Math.floor(ply / 2) + 1}.`);
    if (startsRow && isBlacks) yield make("span", { class: "gap" }, "…");
    yield button;
    if (aside.length) yield make("div", { class: "aside" }, ...aside);
    startsRow = isBlacks || aside.length > 0;
  }
}
