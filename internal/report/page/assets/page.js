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

function draw({report, tally, proved, headline, changed, seed}) {
  const timelines = new Timelines(report.trials ?? []);
  const axis = timeAxis(report);
  document.title = printable(`ackdrift: ${report.verdict || 'report'}`);
  document.getElementById('report').replaceChildren(el('div',
    verdictHeader(report, tally, proved),
    diagnosesSection(report.diagnoses ?? []),
    comparisonSection(report.comparison, report.findings ?? [], changed ?? [], timelines),
    findingsSection(report, headline, timelines),
    gapsSection(report.gaps ?? []),
    noticesSection(report.notices ?? []),
    repeatSection(report.repeat),
    commandSection(report.command),
    coverageSection(report.coverage ?? []),
    specFilter(report.specs ?? [], timelines),
    report.command && !report.specs?.length ? null : specSections(report.specs ?? [], timelines),
    trafficSection(report.trials ?? []),
    phasesSection(report.phases ?? [], axis),
    instancesSection(report.instances ?? [], axis),
    settingsSection(report.settings, seed)));
  timelines.followAddress();
}

draw(JSON.parse(document.getElementById('data').textContent));
