const eventNames = new Map([['read', 'AWS read'], ['write', 'AWS write']]);

function eventRow(event, start) {
  const at = instant(event.time);
  const source = [event.caller, event.sequence ? `call ${event.sequence}` : ''].filter(Boolean).join(', ');
  const row = el('li',
    set(el('time', at === null ? '' : `+${(at - start).toFixed(2)} s`), {title: event.time}),
    el('span.type', eventNames.get(event.type) ?? event.type),
    el('span', el('span.text', event.text), ' ', optional('span.caller', source)));
  return set(row, {'data-type': event.type});
}

function trialView(trial, role) {
  const events = trial.events ?? [];
  const start = events.map((event) => instant(event.time)).find((at) => at !== null);
  return el('article.trial',
    el('h4', role, ' ', el('code', trial.id)),
    optional('p.muted', trial.resource),
    optional('p.failure', trial.failure),
    facts([
      ['Declared', optional('code', trial.declared)],
      ['Drifted', optional('code', trial.drifted)],
      ['Observed', optional('code', trial.observed)],
    ]),
    events.length ? el('ol.events', events.map((event) => eventRow(event, start))) : el('p.muted', 'No events.'));
}

// timeline shows what Report.Evidence returns: the spec's trials, and its control beside them.
function timeline(spec, trials, onClose) {
  const views = (ids, role) => ids.filter((id) => trials.has(id)).map((id) => trialView(trials.get(id), role));
  const columns = [views(spec.trials ?? [], 'Trial'), views([spec.control], 'Control')].filter((c) => c.length);
  const close = el('button.close', 'Close ', el('kbd', 'Esc'));
  close.addEventListener('click', onClose);
  const panel = el('div.timeline',
    el('header', el('h3', spec.id), badge(spec.outcome), el('span.muted', duration(spec.seconds)), close),
    optional('p.reason', spec.reason),
    optional('p.stand-in', spec.standIn && `On ${spec.standIn}${spec.confidence ? `, and ${spec.confidence}: ${spec.secondOpinion}` : ''}.`),
    facts([['Fails as', spec.fails], ['Labels', spec.labels?.join(', ')]]),
    columns.length
      ? el('div.columns', columns.map((column) => el('div', column)))
      : el('p.muted', spec.trials ? 'The page of a large run leaves out the trials that passed. They are in report.json.' : 'This spec recorded no trial.'));
  return set(panel, {id: 'timeline', role: 'region', tabindex: -1, 'aria-label': `Timeline of ${spec.id}`});
}

// Timelines keeps at most one timeline open. It goes under its spec's row and not in a dialog,
// which a frame as tall as the page would centre out of sight.
class Timelines {
  #trials;
  #buttons = new Map();
  #shown = null;

  constructor(trials) {
    this.#trials = new Map(trials.map((trial) => [trial.id, trial]));
    addEventListener('hashchange', () => this.followAddress());
    addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#close();
    });
  }

  // button returns the button that opens and closes the timeline of spec.
  button(spec) {
    const button = set(el('button.spec', badge(spec.outcome)), {
      'aria-label': `${spec.id}: ${spec.outcome}`,
      'aria-expanded': false,
      title: spec.reason || spec.id,
    });
    button.addEventListener('click', () => (this.#shown?.button === button ? this.#close() : this.#open(spec, button)));
    this.#buttons.set(spec.id, {spec, button});
    return button;
  }

  // link leads to the timeline of a spec. It is no anchor, which would take a srcdoc frame to another page.
  link(id) {
    const link = el('button.link', id);
    link.addEventListener('click', () => this.#reveal(this.#buttons.get(id)));
    return link;
  }

  // filter shows only the rows that have a spec that matches, and returns how many specs do.
  filter(matches) {
    this.#hide();
    const all = [...this.#buttons.values()];
    const found = all.filter(({spec}) => matches(spec));
    const shown = new Set(found.map(({button}) => button.closest('tr')));
    for (const {button} of all) button.closest('tr').hidden = !shown.has(button.closest('tr'));
    // The matrix has one tab stop, which may just have been hidden.
    const first = found.find(({spec}) => spec.scenario);
    for (const {spec, button} of all) if (spec.scenario) button.tabIndex = button === first?.button ? 0 : -1;
    return found.length;
  }

  // followAddress opens the spec that the address names after its #.
  followAddress() {
    const id = location.hash.slice(1);
    let found = this.#buttons.get(id);
    try {
      found = this.#buttons.get(decodeURIComponent(id)) ?? found;
    } catch {
      // A stray % is part of the id.
    }
    this.#reveal(found);
  }

  #reveal(found) {
    if (!found) return;
    found.button.closest('tr').hidden = false;
    this.#open(found.spec, found.button);
    found.button.scrollIntoView({block: 'start'});
  }

  #open(spec, button) {
    this.#hide();
    const owner = button.closest('tr');
    const panel = timeline(spec, this.#trials, () => this.#close());
    const row = el('tr.opened', set(el('td', panel), {colspan: owner.cells.length}));
    owner.after(row);
    set(button, {'aria-expanded': true, 'aria-controls': panel.id});
    this.#shown = {button, row};
    panel.focus({preventScroll: true});
    panel.firstChild.scrollIntoView({block: 'nearest'});
    this.#setAddress('#' + encodeURI(spec.id));
  }

  #close() {
    if (!this.#shown) return;
    this.#shown.button.focus();
    this.#hide();
    this.#setAddress('');
  }

  #hide() {
    if (!this.#shown) return;
    this.#shown.row.remove();
    set(this.#shown.button, {'aria-expanded': false}).removeAttribute('aria-controls');
    this.#shown = null;
  }

  #setAddress(hash) {
    try {
      history.replaceState(null, '', location.href.split('#')[0] + hash);
    } catch {
      // A sandboxed frame may not change its address, which nobody sees there.
    }
  }
}
