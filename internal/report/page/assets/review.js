const diffClasses = new Map([['+', '.added'], ['-', '.removed'], ['@', '.muted']]);

function diffView(lines, open) {
  if (!lines?.length) return null;
  const view = el('details', el('summary', "The controller's writes"),
    el('pre.diff', lines.map((line) => el('span' + (diffClasses.get(line[0]) ?? ''), line, '\n'))));
  view.open = open;
  return view;
}

function changeRow(change, timelines, open = false) {
  return el('li',
    change.isField ? el('code', change.id) : timelines.link(change.id), ' ',
    el('span.transition', change.was === change.now ? 'other writes' : `${change.was} \u2192 ${change.now}`),
    diffView(change.diff, open));
}

// groupRows shows the first of a group's changes, and folds the others away.
function groupRows([first, ...others], shared, timelines, open = false) {
  const folded = () => el('details', el('summary', `${others.length} more ${shared}`), el('ul', others.map((change) => changeRow(change, timelines))));
  return [el('ul', changeRow(first, timelines, open)), others.length ? folded() : null];
}

// regressionRows gives each cause once, above the specs that have it. A field has no cause.
function regressionRows(changes, findings, timelines) {
  const byId = new Map(changes.map((change) => [change.id, change]));
  const causes = findings.map(({title, specs}) => ({title, same: specs.filter((id) => byId.has(id)).map((id) => byId.get(id))}));
  const explained = new Set(causes.flatMap(({same}) => same));
  return [
    causes.filter(({same}) => same.length).map(({title, same}) => el('div.group', el('p.prose', title), groupRows(same, 'for the same cause', timelines))),
    el('ul', changes.filter((change) => !explained.has(change)).map((change) => changeRow(change, timelines))),
  ];
}

function fixedRows(changes, timelines) {
  const rows = el('ul', changes.map((change) => changeRow(change, timelines)));
  return changes.length > 2 * maxUnfolded ? el('details', el('summary', `${changes.length} specs`), rows) : rows;
}

function changedRows(changes, groups, timelines) {
  const byId = new Map(changes.map((change) => [change.id, change]));
  return groups.map((ids, i) => el('div.group', groupRows(ids.map((id) => byId.get(id)), 'with the same difference', timelines, i === 0)));
}

function comparisonSection(comparison, findings, changed, timelines) {
  if (!comparison) return null;
  const rows = {
    regressed: (changes) => regressionRows(changes, findings, timelines),
    fixed: (changes) => fixedRows(changes, timelines),
    changed: (changes) => changedRows(changes, changed, timelines),
  };
  const cards = Object.keys(rows).filter((trend) => comparison[trend]?.length).map((trend) =>
    set(el('div.card.changes', el('h3', `${comparison[trend].length} ${trend}`), rows[trend](comparison[trend])), {'data-trend': trend}));
  return section('comparison', 'Compared with the baseline',
    el('p.muted', el('code', comparison.baseline), `, run ${comparison.runId}; ${comparison.compared} specs have a verdict in both.`),
    comparison.differences ? el('ul.differences', comparison.differences.map((text) => el('li.prose', text))) : null,
    cards.length ? cards : el('p', 'Nothing differs.'));
}

function commandSection(command) {
  if (!command) return null;
  const calls = command.calls ?? [];
  const start = instant(calls[0]?.time);
  return section('command', 'Command',
    el('pre.card', command.line),
    el('h3', 'Output'),
    command.output ? el('pre.card.output', command.output) : el('p.muted', 'None, or it went straight to a terminal.'),
    el('h3', 'AWS calls'),
    command.earlierCalls ? el('p.muted', `${command.earlierCalls} earlier calls are in aws_calls.jsonl.`) : null,
    calls.length ? el('div.trial', el('ol.events', calls.map((call) => eventRow(call, start)))) : el('p.muted', 'None.'));
}
