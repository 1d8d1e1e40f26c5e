// What a reader would misread in the page's tables, at every place to which each can be scrolled.
async () => {
  const WORD = /(?:(?<![\p{L}\p{N}])[-+±])?\d[\d.,]*\d%?|[\p{L}\p{N}]+/gu;
  const settled = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  for (const details of document.querySelectorAll("details")) details.open = true;
  await settled();
  await settled();

  function wordsOf(table) {
    const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT), words = [];
    while (walker.nextNode()) {
      const node = walker.currentNode, cell = node.parentElement.closest("th, td");
      for (const found of node.data.matchAll(WORD)) {
        const range = new Range();
        range.setStart(node, found.index);
        range.setEnd(node, found.index + found[0].length);
        const isName = cell.matches("td:first-child:not([colspan]), .text");
        words.push({ text: found[0], range, cell, isFigure: /\d/.test(found[0]) && !isName });
      }
    }
    return words;
  }

  const faults = new Set();
  const tables = [...document.querySelectorAll("table")].filter((table) => table.checkVisibility()).map((table) => {
    const box = getComputedStyle(table.parentElement).overflowX === "visible" ? document.body : table.parentElement;
    const words = wordsOf(table);
    for (const { text, range } of words) {
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) faults.add(`${text} is broken`);
    }
    if (box.scrollWidth > box.clientWidth && !/scroll/i.test(getComputedStyle(box, "::before").content)) {
      faults.add(`the table of ${words[0].text} does not show that it scrolls`);
    }
    const figures = words.filter((word) => word.isFigure);
    return { box, figures, unseen: new Set(figures) };
  });

  for (let moving = tables; moving.length; await settled()) {
    for (const { box, figures, unseen } of moving) {
      const edges = box.getBoundingClientRect();
      for (const figure of figures) {
        const { left, right } = figure.range.getBoundingClientRect();
        const isInked = getComputedStyle(figure.cell).color !== "rgba(0, 0, 0, 0)";
        if (!isInked || right <= edges.left || left >= edges.right) continue;
        if (left < edges.left - 0.5 || right > edges.right + 0.5) faults.add(`${figure.text} is cut off`);
        else unseen.delete(figure);
      }
    }
    moving = moving.filter(({ box }) => {
      const before = box.scrollLeft;
      box.scrollLeft += box.clientWidth / 2;
      return box.scrollLeft > before;
    });
  }
  for (const { box, unseen } of tables) {
    for (const { text } of unseen) faults.add(`${text} is never shown`);
    box.scrollLeft = 0;
  }
  await settled();
  return { tables: tables.length, faults: [...faults] };
}
