// Lays out the entities with parents to the left of their children, draws the relationships, and pans and zooms.
const WIDTH = 196;
const COLUMN = WIDTH + 104;
const GAP = 26;
const MARGIN = 36;

/** Below this a box can't be read, so the canvas rather shows a part of the model. */
const READABLE = 0.7;
const TITLES_ONLY = 0.45;

function read(sheet) {
  const nodes = [...sheet.querySelectorAll('.node')].map(box => ({
    box, slug: box.dataset.slug, height: box.offsetHeight, parents: [], children: [],
  }));
  const bySlug = d3.index(nodes, node => node.slug);
  const edges = nodes.flatMap(child =>
    d3.groups(JSON.parse(child.box.dataset.edges), edge => edge.to).map(([to, same]) => ({
      child, parent: bySlug.get(to), label: same.map(edge => edge.label).join(', '),
    })));
  for (const { child, parent } of edges.filter(edge => edge.child !== edge.parent)) {
    child.parents.push(parent);
    parent.children.push(child);
  }
  return { nodes, edges };
}

/** The sets of entities that relationships connect, largest first. */
function islands(nodes) {
  const seen = new Set();
  const reach = node => (seen.has(node) ? [] : [seen.add(node) && node, ...[...node.parents, ...node.children].flatMap(reach)]);
  return nodes.map(reach).filter(island => island.length).sort((a, b) => b.length - a.length);
}

const depth = node => (node.depth ??= 1 + Math.max(-1, ...node.parents.map(depth)));

/** A box goes level with its parents, as far as the boxes above it allow. */
function layOut(island) {
  island.forEach(depth);
  for (const root of island.filter(node => !node.parents.length && node.children.length)) {
    root.depth = d3.min(root.children, depth) - 1;
  }
  const middle = node => d3.mean(node.parents, parent => parent.y + parent.height / 2);
  for (const [column, members] of d3.sort(d3.group(island, depth), ([column]) => column)) {
    let free = 0;
    for (const node of d3.sort(members, middle)) {
      node.x = column * COLUMN;
      node.y = Math.max(free, (middle(node) ?? 0) - node.height / 2);
      free = node.y + node.height + GAP;
    }
  }
  return { island, width: d3.max(island, node => node.x) + COLUMN, height: d3.max(island, node => node.y + node.height) + GAP };
}

/** Puts the islands on shelves, in about the shape of a screen. */
function pack(layouts) {
  const area = d3.sum(layouts, layout => layout.width * layout.height);
  const widest = Math.max(3 * COLUMN, Math.sqrt(area * 1.5), d3.max(layouts, layout => layout.width));
  let [x, y, shelf] = [0, 0, 0];
  for (const { island, width, height } of layouts) {
    if (x + width > widest) [x, y, shelf] = [0, y + shelf + GAP, 0];
    for (const node of island) [node.x, node.y] = [node.x + x, node.y + y];
    [x, shelf] = [x + width, Math.max(shelf, height)];
  }
}

function route({ child, parent }) {
  const [x, y] = [parent.x + WIDTH, parent.y];
  if (child === parent) return { path: `M${x},${y + 40}c34,0 34,-28 0,-28`, label: [x + 30, y + 14], anchor: 'start' };
  const source = [child.x, child.y + 18 + 18 * Math.min(child.parents.indexOf(parent), 2)];
  const target = [x, y + parent.height / 2];
  return { path: d3.linkHorizontal()({ source, target }), label: [source[0] - 6, source[1] - 5], anchor: 'end' };
}

function start(canvas, sheet) {
  const { nodes, edges } = read(sheet);
  pack(islands(nodes).map(layOut));
  for (const { box, x, y } of nodes) box.style.translate = `${x}px ${y}px`;
  const lines = d3.select(sheet).select('svg').selectAll('g').data(edges.map(edge => ({ edge, ...route(edge) }))).join('g');
  lines.append('path').attr('d', line => line.path).attr('marker-end', 'url(#arrow)');
  lines.append('text').text(line => line.edge.label).attr('text-anchor', line => line.anchor)
    .attr('x', line => line.label[0]).attr('y', line => line.label[1]);

  const view = d3.select(canvas);
  const zoom = d3.zoom().scaleExtent([0.05, 2]).clickDistance(4).on('zoom', ({ transform: { x, y, k } }) => {
    sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    sheet.classList.toggle('far', k < TITLES_ONLY);
  });
  view.call(zoom).on('dblclick.zoom', null);

  const width = d3.max([...nodes.map(node => node.x + WIDTH), ...lines.data().map(line => line.label[0] + GAP)]);
  const height = d3.max(nodes, node => node.y + node.height);
  const fitting = () => Math.min(1, (canvas.clientWidth - 2 * MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height);
  const centre = (x, y, scale) => view.call(zoom.scaleTo, scale).call(zoom.translateTo, x, y);
  const fit = () => centre(width / 2, height / 2, fitting());

  function showOpen() {
    const slug = document.getElementById('panel').dataset.entity;
    const open = nodes.find(node => node.slug === slug);
    for (const link of document.querySelectorAll('[data-slug]')) link.ariaCurrent = link.dataset.slug === slug ? 'page' : null;
    document.querySelector('#entities [aria-current]')?.scrollIntoView({ block: 'nearest' });
    lines.classed('near', line => line.edge.child === open || line.edge.parent === open);
    if (open && fitting() < READABLE) centre(open.x + WIDTH / 2, open.y + open.height / 2, READABLE);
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
  showOpen();
  sheet.classList.add('ready');
}

const canvas = document.getElementById('canvas');
if (canvas) start(canvas, document.getElementById('sheet'));
