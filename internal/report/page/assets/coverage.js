// Each state of a leaf has a shape and a word, so that colour only repeats them.
const leafMarks = new Map([['sound', '\u2713'], ['faulty', '\u2715'], ['unproved', '\u25cb']]);

// leavesOf gives a field's leaves with their paths below the field.
function leavesOf(field) {
  const depth = field.field.split('.').length;
  return [...leafMarks.keys()].flatMap((state) => (field.leaves?.[state] ?? []).map((path) => ({state, keys: path.split('.').slice(depth)})));
}

function tallyOf(leaves) {
  const count = (state) => leaves.filter((leaf) => leaf.state === state).length;
  const bar = el('span.share', [...leafMarks.keys()].map((state) => {
    const part = set(el('span'), {'data-leaf': state});
    part.style.flexGrow = count(state);
    return part;
  }));
  const faulty = count('faulty') ? `, ${count('faulty')} faulty` : '';
  return [decoration(bar), el('span.muted', `${leaves.length - count('unproved')} of ${counted(leaves.length, 'leaf', 'leaves')} proved${faulty}`)];
}

// branch starts open where something below it needs a look.
function branch(name, leaves, note) {
  if (!leaves.some((leaf) => leaf.keys.length)) {
    const state = leaves[0]?.state;
    const mark = set(el('span.leaf', decoration(el('span.mark', leafMarks.get(state) ?? '\u2013')), el('code', name)), {'data-leaf': state ?? 'none'});
    return el('li', mark, ' ', el('span.muted', [state, note].filter(Boolean).join(': ')));
  }
  const children = [...groupBy(leaves, (leaf) => leaf.keys[0])].sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, below]) => branch(key ?? name, below.map((leaf) => ({...leaf, keys: leaf.keys.slice(1)}))));
  const view = el('details', el('summary', el('code', name), tallyOf(leaves)), optional('p.muted.prose', note), el('ul', children));
  view.open = leaves.some((leaf) => leaf.state !== 'sound');
  return el('li', view);
}

// fieldNote says what the leaves cannot: why a field has none, or has no scenario.
function fieldNote(field) {
  if (field.state === 'covered' && field.leaves) return '';
  return [field.state, field.reason].filter(Boolean).join(': ');
}

function coverageSection(coverage) {
  if (!coverage.length) return null;
  const kinds = [...groupBy(coverage, (field) => field.kind)].map(([kind, fields]) => el('details.kind',
    el('summary', el('strong', kind), tallyOf(fields.flatMap(leavesOf))),
    el('ul', fields.map((field) => branch(field.field.replace(/^spec\./, ''), leavesOf(field), fieldNote(field))))));
  return section('coverage', 'What was proved', el('div.card.tree', kinds));
}
