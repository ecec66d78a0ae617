
// The panes of one method. Each row or node stands for some IL offsets, and pointing at one lights all that share any.

const byId = id => document.getElementById(id);
const listing = JSON.parse(byId('listing').textContent);

// The method that is shown, its instructions by offset, the nodes for each offset, and the offsets of each node.
let shown = null;

function element(parent, tag, className = '', text = '') {
  const node = document.createElement(tag);
  node.className = className;
  node.textContent = text;
  return parent.appendChild(node);
}

function addWideRow(table, className, text) {
  const row = element(table, 'tr', className);
  element(row, 'td', '', text).colSpan = 4;
  return row;
}

function link(node, offsets) {
  shown.offsetsOf.set(node, offsets);
  for (const offset of offsets)
    shown.nodesAt.get(offset).push(node);
}

function offsetsBy(keyOf) {
  const groups = new Map();
  for (const instruction of shown.method.instructions) {
    const key = keyOf(instruction);
    if (!groups.has(key))
      groups.set(key, []);
    groups.get(key).push(instruction.offset);
  }
  return groups;
}

function fillSource(source) {
  byId('source-pane').hidden = !source;
  const offsets = offsetsBy(instruction => instruction.file === source?.file && instruction.line);
  const indents = (source?.lines ?? []).map(text => text.search(/\S/)).filter(indent => indent >= 0);
  const margin = indents.reduce((a, b) => Math.min(a, b), Infinity);
  source?.lines.forEach((text, index) => {
    const row = element(byId('source'), 'tr');
    element(row, 'td', 'faint', source.first + index);
    element(row, 'td', '', text.slice(margin));
    link(row, offsets.get(source.first + index) ?? []);
  });
}

function addStackCell(row, types, pushes = 0) {
  const cell = element(row, 'td', 'stack');
  types.forEach((type, index) => element(cell, 'span', index >= types.length - pushes ? 'pushed' : '', type));
}

function blockTitle(method, index) {
  const block = method.blocks[index];
  const regions = method.regions.filter(region => region.start <= block.start && block.start < region.end);
  const places = [...regions.map(region => region.title), ...block.loops ? ['a loop'] : []];
  return `block ${index}${places.map(place => ', in ' + place).join('')}${block.reached ? '' : ', never reached'}`;
}

function fillInstructions(method) {
  const table = byId('il'), titles = element(table, 'tr', 'heading');
  for (const title of ['', '', 'before', 'after'])
    element(titles, 'td', '', title);
  for (const instruction of method.instructions) {
    if (method.blocks.length > 1 && method.blocks[instruction.block].start === instruction.offset)
      addWideRow(table, 'heading', blockTitle(method, instruction.block));
    const row = element(table, 'tr');
    element(row, 'td', 'faint', 'IL_' + hex(instruction.offset));
    const text = element(row, 'td', 'instruction');
    element(text, 'span', 'opcode', instruction.opcode);
    text.append(instruction.operand ? ' ' + instruction.operand : '');
    addStackCell(row, instruction.before);
    addStackCell(row, instruction.after, instruction.pushes);
    row.title = instruction.sentence;
    link(row, [instruction.offset]);
    if (instruction.problem)
      addWideRow(table, 'message problem', instruction.problem);
  }
}

function fillNative(native) {
  const table = byId('native');
  byId('native-title').textContent =
    native.error ? 'Machine code' : `${native.arch}, ${native.tier} tier, ${native.size} bytes`;
  if (native.error ?? native.instance)
    addWideRow(table, 'message faint', native.error ?? native.instance);
  for (const line of native.code ?? []) {
    if (line.label)
      addWideRow(table, 'label', line.label + ':');
    const row = element(table, 'tr');
    element(row, 'td', 'faint', hex(line.offset));
    element(element(row, 'td', '', line.text), 'span', 'faint', line.comment ? '  ; ' + line.comment : '');
    row.title = line.bytes + (line.inlined ? ', inlined from ' + line.inlined : '');
    link(row, 'il' in line ? [line.il] : []);
  }
}

function showMethod(index) {
  const method = listing.methods[index];
  if (shown?.method === method || !method?.instructions)
    return;
  shown = {
    method,
    instructions: new Map(method.instructions.map(instruction => [instruction.offset, instruction])),
    nodesAt: new Map(method.instructions.map(instruction => [instruction.offset, []])),
    offsetsOf: new Map(),
  };
  for (const id of ['source', 'il', 'graph', 'native'])
    byId(id).replaceChildren();
  byId('method').value = index;
  byId('facts').textContent = `stack: ${method.depth} deep, .maxstack ${method.maxstack}`;
  byId('status').textContent = 'Point at a line or a block to see what belongs to it.';
  fillSource(method.source);
  fillInstructions(method);
  const offsets = offsetsBy(instruction => instruction.block);
  drawGraph(byId('graph'), method).forEach((node, block) => link(node, offsets.get(block)));
  fillNative(method.native);
}

// Scrolls the node's own pane, and never the page.
function reveal(node) {
  const pane = node.closest('.scroll'), box = node.getBoundingClientRect(), view = pane.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom)
    pane.scrollTop += box.top - view.top - view.height / 3;
}

// Gives the class to the nodes of these offsets alone, and brings them into view in every pane but `stillPane`.
function mark(className, offsets, stillPane) {
  for (const node of document.querySelectorAll('.' + className))
    node.classList.remove(className);
  const revealed = new Set([stillPane]);
  for (const node of offsets.flatMap(offset => shown.nodesAt.get(offset) ?? [])) {
    node.classList.add(className);
    if (!revealed.has(node.closest('.scroll')))
      reveal(node);
    revealed.add(node.closest('.scroll'));
  }
}

function describe(offset) {
  const instruction = shown.instructions.get(offset);
  byId('status').textContent = `IL_${hex(offset)} ${instruction.opcode}: ${instruction.sentence}`;
}

function light(offsets, stillPane) {
  shown.litOffset = offsets[0];
  mark('lit', offsets, stillPane);
  if (offsets.length === 1)
    describe(offsets[0]);
}

document.querySelector('main').addEventListener('mouseover', event => {
  const offsets = shown?.offsetsOf.get(event.target.closest('tr, .block'));
  if (offsets)
    light(offsets, event.target.closest('.scroll'));
});

byId('il').parentNode.addEventListener('keydown', event => {
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key], instructions = shown?.method.instructions;
  const next = step && instructions?.[instructions.indexOf(shown.instructions.get(shown.litOffset)) + step];
  if (next) {
    event.preventDefault();
    light([next.offset]);
  }
});

document.title = byId('file').textContent = listing.file;
listing.methods.forEach((method, index) => element(byId('method'), 'option', '', method.signature).value = index);
byId('method').addEventListener('change', event => showMethod(Number(event.target.value)));
byId('status').textContent = 'There is no method to show.';
showMethod(Math.max(0, listing.methods.findIndex(method => !method.name?.endsWith('ctor'))));
