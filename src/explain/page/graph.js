// The control-flow graph. Blocks lie in rows, each below all that lead forward to it. An edge that skips rows runs
// down a lane on the right, and one that goes backward runs up a lane on the left.

const NODE = {width: 78, height: 34, gapX: 14, gapY: 32};
const LANE_WIDTH = 8, MARGIN = 12;

const hex = offset => offset.toString(16).padStart(4, '0');

function svgElement(parent, tag, attributes, text = '') {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes))
    node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function edgesOf(method) {
  const blockAt = new Map(method.blocks.map((block, index) => [block.start, index]));
  const branches = method.blocks.flatMap((block, from) => [...new Set(block.successors)].map(to => ({from, to})));
  const handlers = method.regions.filter(region => 'try' in region)
    .map(region => ({from: blockAt.get(region.try), to: blockAt.get(region.start), isHandler: true}));
  return [...branches, ...handlers.filter(edge => edge.from !== undefined && edge.to !== undefined)];
}

// Depth first, with a stack of its own: a method can have more blocks than the script has room for calls.
function reversePostorder(exits) {
  const seen = new Set(), order = [];
  for (let root = 0; root < exits.length; root++) {
    const path = seen.has(root) ? [] : [{block: root, next: 0}];
    seen.add(root);
    while (path.length) {
      const top = path.at(-1), edge = exits[top.block][top.next++];
      if (!edge) {
        order.push(path.pop().block);
      } else if (!seen.has(edge.to)) {
        seen.add(edge.to);
        path.push({block: edge.to, next: 0});
      }
    }
  }
  return order.reverse();
}

function rankBlocks(count, edges) {
  const exits = Array.from({length: count}, () => []), ranks = new Array(count).fill(0), done = new Set();
  for (const edge of edges)
    exits[edge.from].push(edge);
  for (const block of reversePostorder(exits)) {
    done.add(block);
    for (const edge of exits[block].filter(edge => !done.has(edge.to)))
      ranks[edge.to] = Math.max(ranks[edge.to], ranks[block] + 1);
  }
  return ranks;
}

// Gives each edge the nearest lane that is free over its rows, and returns how many lanes that takes.
function assignLanes(edges, ranks) {
  const top = edge => Math.min(ranks[edge.from], ranks[edge.to]);
  const bottom = edge => Math.max(ranks[edge.from], ranks[edge.to]);
  const lanes = [];
  for (const edge of edges.sort((a, b) => bottom(a) - bottom(b) || top(b) - top(a))) {
    const free = lanes.findIndex(last => last.to === edge.to || bottom(last) < top(edge));
    edge.lane = free < 0 ? lanes.length : free;
    lanes[edge.lane] = edge;
  }
  return lanes.length;
}

function layOut(method) {
  const edges = edgesOf(method), ranks = rankBlocks(method.blocks.length, edges), rows = [], places = [];
  ranks.forEach((rank, block) => (rows[rank] ??= []).push(block));
  const rowWidth = row => row.length * (NODE.width + NODE.gapX);
  const widest = rows.reduce((width, row) => Math.max(width, rowWidth(row)), 0);
  const drop = edge => ranks[edge.to] - ranks[edge.from];
  const left = MARGIN + LANE_WIDTH * assignLanes(edges.filter(edge => drop(edge) < 1), ranks), right = left + widest;
  const width = right + MARGIN + LANE_WIDTH * assignLanes(edges.filter(edge => drop(edge) > 1), ranks);
  rows.forEach((row, rank) => row.forEach((block, column) => places[block] = {
    x: left + (widest - rowWidth(row)) / 2 + (column + 0.5) * (NODE.width + NODE.gapX),
    y: 2 * MARGIN + rank * (NODE.height + NODE.gapY),
  }));
  for (const edge of edges) {
    edge.isBackward = drop(edge) < 1;
    if ('lane' in edge)
      edge.laneX = edge.isBackward ? left - edge.lane * LANE_WIDTH : right + edge.lane * LANE_WIDTH;
  }
  return {edges, places, width, height: MARGIN + rows.length * (NODE.height + NODE.gapY)};
}

function edgePath(edge, places) {
  const from = places[edge.from], to = places[edge.to], bottom = from.y + NODE.height, bend = NODE.gapY / 2;
  if (!('lane' in edge))
    return `M${from.x} ${bottom}C${from.x} ${bottom + bend} ${to.x} ${to.y - 1.5 * bend} ${to.x} ${to.y}`;
  const aside = (edge.isBackward ? -1 : 1) * NODE.width / 3;
  return `M${from.x + aside} ${bottom}v${bend / 2}H${edge.laneX}V${to.y - 0.8 * bend}H${to.x + aside}V${to.y}`;
}

// Returns the node of each block.
function drawGraph(parent, method) {
  const {edges, places, width, height} = layOut(method);
  const svg = svgElement(parent, 'svg', {width, height, role: 'img', 'aria-label': 'Control-flow graph'});
  const head = svgElement(svg, 'marker', {id: 'head', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 5, orient: 'auto', markerHeight: 5});
  svgElement(head, 'path', {d: 'M0 0L8 4L0 8z'});
  for (const edge of edges) {
    const kind = edge.isHandler ? ' handler' : edge.isBackward ? ' backward' : '';
    svgElement(svg, 'path', {class: 'edge' + kind, d: edgePath(edge, places)});
  }
  return method.blocks.map((block, index) => {
    const {x, y} = places[index], node = svgElement(svg, 'g', {class: block.reached ? 'block' : 'block unreached'});
    svgElement(node, 'rect', {x: x - NODE.width / 2, y, width: NODE.width, height: NODE.height, rx: 5});
    svgElement(node, 'text', {x, y: y + 14}, `block ${index}`);
    svgElement(node, 'text', {x, y: y + 28}, `IL_${hex(block.start)}`);
    return node;
  });
}
