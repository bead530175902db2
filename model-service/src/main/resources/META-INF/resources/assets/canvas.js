// Lays out the entities with parents to the left of their children, draws the relationships, and pans and zooms.
// An entity that reads another is laid out as its child, but their arrow points the way that the data flows.
import { revealOpenEntity } from './controls.js';

const WIDTH = 196;
const GAP = 26;
const MARGIN = 24;

// Each relationship leaves its child in a row of its own, on the left. There its label lies on a straight stretch, in a
// lane that is as wide as the column's longest label. The lines bend only between that lane and the column before.
const ROW = 20;
const BEND = 64;
const LOOP = 22;
const PADDING = 6;
const LONGEST_LABEL = 26;

/** How far below its relationships the lines to an entity's readers leave it. */
const READERS_BELOW = 16;

/** Below this a box can't be read, so the canvas rather shows a part of the model. */
const READABLE = 0.7;
const TITLES_ONLY = 0.45;

function read(sheet) {
  const nodes = [...sheet.querySelectorAll('.node')].map(box => ({
    box, slug: box.dataset.slug, parents: [], children: [],
  }));
  const bySlug = d3.index(nodes, node => node.slug);
  for (const child of nodes) {
    child.edges = JSON.parse(child.box.dataset.edges).map(({ to, ...edge }) => ({ child, parent: bySlug.get(to), ...edge }));
    child.height = Math.max(child.box.offsetHeight, (child.edges.length + 1) * ROW);
  }
  const edges = nodes.flatMap(node => node.edges);
  for (const { child, parent } of edges.filter(edge => edge.child !== edge.parent)) {
    child.parents.push(parent);
    parent.children.push(child);
  }
  return { nodes, edges };
}

/** The sets of entities that edges connect, largest first. */
function islands(nodes) {
  const seen = new Set();
  const reach = node => (seen.has(node) ? [] : [seen.add(node) && node, ...[...node.parents, ...node.children].flatMap(reach)]);
  return nodes.map(reach).filter(island => island.length).sort((a, b) => b.length - a.length);
}

const depth = node => (node.depth ??= 1 + Math.max(-1, ...node.parents.map(depth)));

/** Keeps a passage free in each column that an edge crosses, so that it runs behind no box. Like edges share theirs. */
function addPassages(island) {
  const passages = [];
  for (const edge of island.flatMap(node => node.edges)) {
    // The edge's last stop before its child.
    edge.via = edge.parent;
    while (edge.via.depth < edge.child.depth - 1) {
      const { via: before, reads } = edge;
      edge.via = passages.find(passage => passage.before === before && passage.reads === reads);
      if (!edge.via) passages.push(edge.via = { before, reads, depth: before.depth + 1, height: 0, edges: [] });
    }
  }
  return [...island, ...passages];
}

/** The height at which an edge meets a box or a passage. */
const levelAt = (stop, reads) => stop.y + stop.height / 2 + (reads && stop.box ? READERS_BELOW : 0);

/** A box goes level with its parents, as far as the boxes above it allow. */
function layOut(boxes) {
  boxes.forEach(depth);
  for (const root of boxes.filter(node => !node.parents.length && node.children.length)) {
    root.depth = d3.min(root.children, depth) - 1;
  }
  const island = addPassages(boxes);
  const middle = node => (node.before
    ? levelAt(node.before, node.reads)
    : d3.mean(node.edges.filter(edge => edge.parent !== node), edge => levelAt(edge.via, edge.reads)));
  let right = -BEND;
  for (const [, members] of d3.sort(d3.group(island, depth), ([column]) => column)) {
    const lane = d3.max(members.flatMap(node => node.edges), edge => edge.reach) ?? 0;
    const x = right + BEND + lane;
    let free = 0;
    for (const node of d3.sort(members, middle)) {
      Object.assign(node, { x, lane, y: Math.max(free, (middle(node) ?? 0) - node.height / 2) });
      free = node.y + node.height + GAP;
    }
    right = x + WIDTH;
  }
  return { island, width: right + BEND, height: d3.max(island, node => node.y + node.height) + GAP };
}

/** Puts the islands on shelves, in about the shape of a screen. */
function pack(layouts) {
  const area = d3.sum(layouts, layout => layout.width * layout.height);
  const widest = Math.max(3 * (WIDTH + BEND), Math.sqrt(area * 1.5), d3.max(layouts, layout => layout.width));
  let [x, y, shelf] = [0, 0, 0];
  for (const { island, width, height } of layouts) {
    if (x + width > widest) [x, y, shelf] = [0, y + shelf + GAP, 0];
    for (const node of island) [node.x, node.y] = [node.x + x, node.y + y];
    [x, shelf] = [x + width, Math.max(shelf, height)];
  }
}

/** Writes the labels, and notes how far each reaches out from its box. Lines come first, so that none hides a label. */
function draw(svg, edges) {
  const lines = svg.append('g').selectAll('path').data(edges).join('path').classed('reads', edge => edge.reads)
    .attr('marker-start', edge => (edge.reads ? 'url(#flow)' : null))
    .attr('marker-end', edge => (edge.reads ? null : 'url(#arrow)'));
  const labels = svg.append('g').selectAll('text').data(edges).join('text').attr('text-anchor', 'end')
    .text(({ label }) => (label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label));
  labels.each((edge, at, texts) => {
    edge.indent = PADDING + (edge.child === edge.parent ? LOOP : edge.reads ? PADDING : 0);
    edge.reach = edge.indent + texts[at].getComputedTextLength();
  });
  labels.append('title').text(edge => edge.label);
  return { lines, labels };
}

/** The path leftwards from a point to a stop, and on through the passages to the parent. */
function bend(source, stop, reads) {
  const y = levelAt(stop, reads);
  const path = d3.linkHorizontal()({ source, target: [stop.x + WIDTH, y] }).replace('M', 'L');
  return stop.before ? path + bend([stop.x - stop.lane, y], stop.before, reads) : path;
}

/** The rows are in the order of the parents from top to bottom, so that a child's lines don't cross. Loops come last. */
function route(child) {
  const level = ({ via, reads }) => (via === child ? Infinity : levelAt(via, reads));
  d3.sort(child.edges, level).forEach((edge, row) => {
    const [x, y] = [child.x, child.y + (row + 1) * ROW];
    const isLoop = edge.parent === child;
    edge.path = isLoop ? `M${x},${y - 12}h${6 - LOOP}a6,6 0 0 0 0,12H${x}` : `M${x},${y}${bend([x - child.lane, y], edge.via, edge.reads)}`;
    edge.labelAt = { x: x - edge.indent, y: y - (isLoop ? 2 : 5) };
  });
}

function start(canvas, sheet) {
  const { nodes, edges } = read(sheet);
  const { lines, labels } = draw(d3.select(sheet).select('svg'), edges);
  pack(islands(nodes).map(layOut));
  nodes.forEach(route);
  for (const { box, x, y, height } of nodes) Object.assign(box.style, { translate: `${x}px ${y}px`, minHeight: `${height}px` });
  lines.attr('d', edge => edge.path);
  labels.attr('x', edge => edge.labelAt.x).attr('y', edge => edge.labelAt.y);

  const view = d3.select(canvas);
  const zoom = d3.zoom().scaleExtent([0.05, 2]).clickDistance(4).on('zoom', ({ transform: { x, y, k } }) => {
    sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    sheet.classList.toggle('far', k < TITLES_ONLY);
  });
  view.call(zoom).on('dblclick.zoom', null);

  const width = d3.max(nodes, node => node.x + WIDTH);
  const height = d3.max(nodes, node => node.y + node.height);
  const fitting = () => Math.min(1, (canvas.clientWidth - 2 * MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height);
  const centre = (x, y, scale) => view.call(zoom.scaleTo, scale).call(zoom.translateTo, x, y);
  const fit = () => centre(width / 2, height / 2, fitting());

  const openNode = () => nodes.find(node => node.slug === document.getElementById('panel').dataset.entity);

  function showOpen() {
    const open = openNode();
    for (const link of document.querySelectorAll('[data-slug]')) link.ariaCurrent = link.dataset.slug === open?.slug ? 'page' : null;
    revealOpenEntity();
    lines.classed('near', edge => edge.child === open || edge.parent === open);
    frame(open);
  }

  /** Near the model's left or right end, the view shows the open entity's neighbours rather than the space beyond. */
  function within(x) {
    const half = Math.min(width / 2, (canvas.clientWidth / 2 - MARGIN) / READABLE);
    return Math.max(half, Math.min(width - half, x));
  }

  function frame(open) {
    if (open && fitting() < READABLE) centre(within(open.x + WIDTH / 2), open.y + open.height / 2, READABLE);
    else if (fitting() < TITLES_ONLY) view.call(zoom.transform, d3.zoomIdentity.translate(MARGIN, MARGIN).scale(READABLE));
    else fit();
  }

  view.selectAll('[data-zoom]').on('click', ({ currentTarget: { dataset } }) =>
    (dataset.zoom === 'fit' ? fit() : view.call(zoom.scaleBy, Number(dataset.zoom))));
  // The second click of a double click would land elsewhere once the boxes have moved.
  canvas.addEventListener('click', event => {
    if (event.detail > 1 && event.target.closest('.node')) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, true);
  document.addEventListener('htmx:afterSettle', ({ target }) => target.id === 'panel' && showOpen());
  // Only a new width counts: a phone changes the height whenever it hides its address bar.
  let windowWidth = innerWidth;
  addEventListener('resize', () => {
    if (windowWidth !== innerWidth) frame(openNode());
    windowWidth = innerWidth;
  });
  showOpen();
  sheet.classList.add('ready');
}

const canvas = document.getElementById('canvas');
if (canvas) start(canvas, document.getElementById('sheet'));
