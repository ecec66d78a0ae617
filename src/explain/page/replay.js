
// Walks through a recorded run, if the listing has one.

const steps = listing.steps ?? [];
let position = 0;

// The nearest step in that direction which is in the same call, or in one of its callers.
function stepOver(direction) {
  const {thread, depth} = steps[position];
  let index = position + direction;
  while (steps[index] && (steps[index].thread !== thread || steps[index].depth > depth))
    index += direction;
  return index;
}

function addValueRow(name, type, value, isChanged) {
  const row = element(byId('state'), 'tr');
  element(row, 'td', '', name);
  element(row, 'td', 'faint', type);
  element(row, 'td', isChanged ? 'value changed' : 'value', value);
}

function fillState(step) {
  const {method} = shown, types = shown.instructions.get(step.offset).before;
  const earlier = steps[stepOver(-1)], isSameCall = earlier?.method === step.method && earlier.depth === step.depth;
  byId('state').replaceChildren();
  addWideRow(byId('state'), 'heading', step.stack.length ? 'stack, from the top' : 'the stack is empty');
  for (let index = step.stack.length - 1; index >= 0; index--)
    addValueRow('', types[index], step.stack[index], false);
  let index = 0;
  for (const [kind, variables] of [['argument', method.arguments], ['local', method.locals]]) {
    if (variables.length)
      addWideRow(byId('state'), 'heading', kind + 's');
    variables.forEach((variable, number) => {
      const value = step.variables[index], isChanged = isSameCall && earlier.variables[index] !== value;
      addValueRow(variable.name ?? `${kind} ${number}`, variable.type, value, isChanged);
      index++;
    });
  }
}

function goTo(index) {
  position = Math.max(0, Math.min(index, steps.length - 1));
  const step = steps[position], isLast = position === steps.length - 1;
  showMethod(step.method);
  fillState(step);
  mark('lit', []);
  mark('current', [step.offset]);
  describe(step.offset);
  byId('output').textContent = steps.slice(0, position + isLast).map(done => done.output ?? '').join('');
  byId('output').parentNode.scrollTop = byId('output').scrollHeight;
  byId('position').value = position;
  byId('progress').textContent = `step ${position + 1} of ${steps.length}${listing.cutShort ? ' recorded' : ''}, ` +
    `call depth ${step.depth}${step.thread > 1 ? ', thread ' + step.thread : ''}`;
}

function onKey(event) {
  const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  const target = direction ? (event.shiftKey ? stepOver(direction) : position + direction)
                           : {Home: 0, End: steps.length}[event.key];
  if (target !== undefined && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    goTo(target);
  }
}

if (steps.length) {
  for (const id of ['controls', 'state-pane', 'output-pane'])
    byId(id).hidden = false;
  const buttons = {first: () => 0, back: () => position - 1, forward: () => position + 1, over: () => stepOver(1), last: () => steps.length};
  for (const [id, target] of Object.entries(buttons))
    byId(id).addEventListener('click', () => goTo(target()));
  byId('position').max = steps.length - 1;
  byId('position').addEventListener('input', event => goTo(Number(event.target.value)));
  document.addEventListener('keydown', onKey);
  goTo(0);
}
