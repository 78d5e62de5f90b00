// Characters that would be invisible, or would reorder the text around them.
const unprintable = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

function printable(text) {
  return String(text).replace(unprintable, (c) => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
}

// el builds 'tag.class.class' and is the only way by which data enters the page.
// Children are nodes, texts or lists of them; null and undefined are left out.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) node.append(child);
    else if (child != null) node.append(document.createTextNode(printable(child)));
  }
  return node;
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, printable(value));
  return node;
}

const counted = (n, one, many) => `${n} ${n === 1 ? one : many}`;

// optional is el for a text that may be missing.
const optional = (selector, text) => (text ? el(selector, text) : null);
const decoration = (node) => set(node, {'aria-hidden': true});
const rowHeader = (...children) => set(el('th', children), {scope: 'row'});
const section = (id, title, ...children) => set(el('section', el('h2', title), children), {id});

function table(selector, headings, rows) {
  const head = el('tr', headings.map((heading) => set(el('th', heading), {scope: 'col'})));
  return el('div.card.scroll', el(selector, el('thead', head), el('tbody', rows)));
}

// facts lists the pairs that have a value.
function facts(pairs) {
  return el('dl', pairs.filter(([, value]) => value).map(([name, value]) => [el('dt', name), el('dd', value)]));
}

// groupBy keeps the order in which keys first appear.
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// instant gives seconds since 1970, or null for a missing time and for Go's zero time.
function instant(text) {
  const seconds = Date.parse(text) / 1000;
  return seconds > 0 ? seconds : null;
}

function duration(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(seconds < 1 ? 3 : 1))} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min` + (whole % 60 ? ` ${whole % 60} s` : '');
}

// Each outcome has a shape and a word, so that colour only repeats them.
const marks = new Map([
  ['passed', '\u2713'],
  ['failed', '\u2715'],
  ['known-defect', '\u25c6'],
  ['inconclusive', '?'],
  ['skipped', '\u2013'],
]);

function badge(outcome, text = outcome) {
  return set(el('span.badge', decoration(el('span.mark', marks.get(outcome))), text), {'data-outcome': outcome});
}
