// A table that is wider than the screen says that it scrolls. A figure at its edge is hidden, or 784 would read as 78.
(() => {
  const TEXT_CELLS = "td:first-child, .text", PADDING = 3;
  const AFTER_SEPARATOR = /(?<=[_/\\])(?!(?<=\d\/)\d)(?=[^\s_/\\])/;  // Not inside 1/2.

  // A path or a name_like_this may then wrap between its words.
  function allowBreaks(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const at = walker.currentNode.data.search(AFTER_SEPARATOR);
      if (at > 0) walker.currentNode.splitText(at).before(document.createElement("wbr"));
    }
  }

  function markCutFigures(box) {
    const edges = box.getBoundingClientRect(), isWide = box.scrollWidth > box.clientWidth;
    const cells = [...box.querySelectorAll(isWide ? `:is(th, td):not(${TEXT_CELLS})` : ".cut")];
    const isCut = ({ left, right, width }) =>
      width < edges.width && (left < edges.left - PADDING || right > edges.right + PADDING);
    const verdicts = cells.map((cell) => isCut(cell.getBoundingClientRect()));
    cells.forEach((cell, at) => cell.classList.toggle("cut", verdicts[at]));
    box.classList.toggle("wide", isWide);
  }

  function fitAll() {
    document.querySelectorAll(`h1, h2, p, summary, .scroll :is(${TEXT_CELLS})`).forEach(allowBreaks);
    document.querySelectorAll(".scroll").forEach(markCutFigures);
  }

  const holdsTables = ({ target, addedNodes }) =>
    target.closest(".scroll") || [...addedNodes].some((node) => node.matches?.(".scroll, :has(.scroll)"));
  new MutationObserver((changes) => changes.some(holdsTables) && fitAll())
    .observe(document.body, { childList: true, subtree: true });
  addEventListener("scroll", ({ target }) => target.matches?.(".scroll") && markCutFigures(target), true);
  addEventListener("toggle", ({ target }) => target.querySelectorAll(".scroll").forEach(markCutFigures), true);
  addEventListener("resize", fitAll);
  fitAll();
})();
