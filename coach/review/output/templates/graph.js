// White's chances over a game, with a dot for each move that has a remark.
const GRAPH_WIDTH = 400, GRAPH_HEIGHT = 60, EVEN = 50;

function drawGraph(svg, main, current, onChoice) {
  const x = (node) => ((node.ply - main[0].ply) * GRAPH_WIDTH) / Math.max(main.length - 1, 1);
  const y = (node) => GRAPH_HEIGHT * (1 - (node.score?.[1] ?? EVEN) / 100);
  const curve = main.map((node) => `${x(node)},${y(node)}`).join(" ");
  const dot = (node) => shape("circle", { cx: x(node), cy: y(node), r: 3.5, class: node.kind });
  svg.replaceChildren(
    shape("polygon", { points: `0,${GRAPH_HEIGHT} ${curve} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`, class: "white" }),
    shape("line", { x1: 0, x2: GRAPH_WIDTH, y1: GRAPH_HEIGHT / 2, y2: GRAPH_HEIGHT / 2, class: "even" }),
    shape("line", { x1: x(current), x2: x(current), y1: 0, y2: GRAPH_HEIGHT, class: "here" }),
    ...main.filter((node) => node.kind).map(dot));
  svg.onclick = (event) => {
    const box = svg.getBoundingClientRect();
    onChoice(main[Math.round(((event.clientX - box.left) / box.width) * (main.length - 1))]);
  };
}
