// A game as a tree of nodes. A node is the position after its move, and `next` is the move that follows in its line.
// A node off the game has a `line`, with a title, perhaps a score, and the game's node to go `back` to.
const SIDES = ["White", "Black"];

class Tree {
  constructor(game) {
    const root = { id: 0, ply: plyOf(game.fen), children: [], comment: game.comment };
    Object.assign(this, { nodes: [root], main: [root] });
    for (const fields of game.moves) {
      const parent = this.nodes[fields.parent], node = this.add(parent, { ...fields, ...parseMoves(fields.move)[0] });
      if (parent.next) node.line = { title: "Variation from the file", back: parent.line?.back ?? parent.next };
      else node.line = parent.line;
      parent.next ??= node;
      parent.children.push(node);
    }
    while (this.main.at(-1).next) this.main.push(this.main.at(-1).next);
    for (const node of this.main.slice(1)) this.addEngineLines(node);
    root.score = root.next?.bestScore;
    this.lasting = this.nodes.length;  // Nodes that are added later are gone after a reload.
  }

  add(parent, fields) {
    this.nodes.push({ ...fields, id: this.nodes.length, parent, ply: parent.ply + 1, children: [] });
    return this.nodes.at(-1);
  }

  addLine(start, text, line) {
    const added = [];
    for (const move of parseMoves(text)) added.push(this.add(added.at(-1) ?? start, { ...move, line }));
    added.forEach((node, at) => { node.next = added[at + 1]; });
    return added;
  }

  // For a move that has been judged: the best line in its place, and the reply to it.
  addEngineLines(node) {
    const line = (title, score) => ({ title, score, back: node.line?.back ?? node, judged: node });
    node.bestLine = this.addLine(node.parent, node.best, line("Engine's best line", node.bestScore));
    node.replyLine = this.addLine(node, node.reply, line("Engine's reply", node.score));
  }

  get faults() {
    return this.main.filter((node) => node.verdict);
  }
}

function movesTo(node) {
  const moves = [];
  for (let at = node; at.parent; at = at.parent) moves.push(at);
  return moves.reverse();
}

const positionAt = (game, node) => replayLine(game.fen, movesTo(node));
const moveName = (node, isFirst = true) => numbered(node.san, node.ply - 1, isFirst);
const moverOf = (node) => SIDES[(node.ply - 1) % 2];
