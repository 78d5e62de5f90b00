function verdictHeader(report, tally, proved) {
  const outcome = report.exitCode === 0 ? 'passed' : 'failed';
  const started = instant(report.started);
  const when = started === null ? '' : new Date(started * 1000).toISOString().slice(0, 19).replace('T', ' ') + ' UTC';
  return el('header.verdict',
    el('p.muted', ['ackdrift', report.runId, when, duration(report.seconds)].filter(Boolean).join(' \u00b7 ')),
    el('h1', report.verdict || 'No verdict'),
    el('p', badge(outcome, `exit code ${report.exitCode}`), ' ', [tally === report.verdict ? '' : tally, proved].filter(Boolean).join('; ')));
}

function diagnosesSection(diagnoses) {
  if (!diagnoses.length) return null;
  return section('diagnoses', 'Diagnoses', diagnoses.map((diagnosis) => el('div.card.diagnosis',
    el('h3', diagnosis.summary),
    diagnosis.quotes?.map((quote) => el('blockquote', quote)),
    // Not a link: relative links do not work in Spyglass.
    diagnosis.log ? el('p.muted', 'Log: ', el('code', diagnosis.log)) : null)));
}

function noticesSection(notices) {
  return notices.length ? section('notices', 'Notices', el('ul', notices.map((notice) => el('li.prose', notice)))) : null;
}

function repeatSection(command) {
  return command ? section('repeat', 'Repeat this run', el('pre.card', command)) : null;
}

const coverageMarks = new Map([['covered', '\u25cf '], ['edit only', '\u25d0 '], ['not covered', '\u25cb '], ['not learned', '\u25cb '], ['immutable', '\u2013 ']]);

function coverageSection(coverage) {
  if (!coverage.length) return null;
  const kinds = [...groupBy(coverage, (field) => field.kind)].map(([kind, fields]) => {
    const counts = [...groupBy(fields, (field) => field.state)].map(([state, group]) => `${group.length} ${state}`);
    const rows = fields.map((field) => el('tr',
      rowHeader(el('code', field.field)),
      el('td', decoration(el('span', coverageMarks.get(field.state))), field.state),
      el('td', field.leaves ? `${field.leaves.proved} of ${field.leaves.total}` : ''),
      el('td', [field.scenarios?.join(', '), field.reason].filter(Boolean).join(': '))));
    return el('details',
      el('summary', el('strong', kind), ' ', el('span.muted', counts.join(', '))),
      table('table.fields', ['Field', 'State', 'Leaves proved', 'Scenarios'], rows));
  });
  return section('coverage', 'Field coverage', kinds);
}

const atCommit = (name, checkout) => (checkout ? `${name}, at ${checkout.commit}${checkout.modified ? ', with changes' : ''}` : name);

function settingsSection(settings, seed) {
  return section('settings', 'Settings', facts([
    ['Tester', settings.tester],
    ['Cluster', [settings.cluster, settings.kubernetes].filter(Boolean).join(', Kubernetes ')],
    ['Controller', atCommit(settings.controller, settings.controllerCheckout)],
    ['Runtime', atCommit(settings.runtime, settings.runtimeCheckout)],
    ['Feature gates', settings.featureGates + (settings.addedGates ? ` (the tester added ${settings.addedGates})` : '')],
    ['AWS', settings.aws],
    ['moto', settings.moto],
    ['Seed', seed],
    ['Parallel', settings.parallel],
    ['Strict', settings.strict ? 'yes' : 'no'],
    ['Deployment generation', settings.deploymentGeneration],
  ]));
}

function draw({report, tally, proved, failures, changed, seed}) {
  const timelines = new Timelines(report.trials ?? []);
  const axis = timeAxis(report);
  document.title = printable(`ackdrift: ${report.verdict || 'report'}`);
  document.getElementById('report').replaceChildren(el('div',
    verdictHeader(report, tally, proved),
    diagnosesSection(report.diagnoses ?? []),
    comparisonSection(report.comparison, failures ?? [], changed ?? [], timelines),
    failuresSection(failures ?? [], report.comparison, timelines),
    noticesSection(report.notices ?? []),
    repeatSection(report.repeat),
    commandSection(report.command),
    specFilter(report.specs ?? [], timelines),
    report.command && !report.specs?.length ? null : specSections(report.specs ?? [], timelines),
    trafficSection(report.trials ?? []),
    phasesSection(report.phases ?? [], axis),
    instancesSection(report.instances ?? [], axis),
    coverageSection(report.coverage ?? []),
    settingsSection(report.settings, seed)));
  timelines.followAddress();
}

draw(JSON.parse(document.getElementById('data').textContent));
