// A game as a tree of nodes. A node is the position after its move, and `next` is the move that follows in its line.
// A node off the game has a `line`, with a title, perhaps a score, and the game's node to go `back` to.
const SIDES = ["White", "Black"];

function growTree(game) {
  const root = { id: 0, ply: plyOf(game.fen), children: [], comment: game.comment }, nodes = [root];
  const add = (parent, fields) => {
    nodes.push({ ...fields, id: nodes.length, parent, ply: parent.ply + 1, children: [] });
    return nodes.at(-1);
  };
  for (const fields of game.moves) {
    const parent = nodes[fields.parent], node = add(parent, { ...fields, ...parseMoves(fields.move)[0] });
    if (parent.next) node.line = { title: "Variation from the file", back: parent.line?.back ?? parent.next };
    else node.line = parent.line;
    parent.next ??= node;
    parent.children.push(node);
  }
  const addLine = (start, text, line) => {
    const added = [];
    for (const move of parseMoves(text)) added.push(add(added.at(-1) ?? start, { ...move, line }));
    added.forEach((node, at) => { node.next = added[at + 1]; });
    return added;
  };
  const main = [root];
  while (main.at(-1).next) main.push(main.at(-1).next);
  for (const node of main.slice(1)) {
    node.bestLine = addLine(node.parent, node.best, { title: "Engine's best line", score: node.bestScore, back: node, isEngine: true });
    node.replyLine = addLine(node, node.reply, { title: "Engine's reply", score: node.score, back: node, isEngine: true });
  }
  root.score = root.next?.bestScore;
  return { nodes, main };
}

function positionAt(game, node) {
  const moves = [];
  for (let at = node; at.parent; at = at.parent) moves.push(at.uci);
  return replay(game.fen, moves.reverse());
}

const moveName = (node, isFirst = true) => numbered(node.san, node.ply - 1, isFirst);
const moverOf = (node) => SIDES[(node.ply - 1) % 2];
