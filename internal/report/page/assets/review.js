// A longer list starts folded, so that the first screen has room for every reason.
const maxUnfolded = 6;

function specList(ids, timelines) {
  const links = ids.map((id) => [timelines.link(id), ' ']);
  return ids.length > maxUnfolded ? el('details', el('summary', `${ids.length} specs`), links) : el('p', links);
}

// failuresSection leaves the regressions to the comparison.
function failuresSection(all, comparison, timelines) {
  const regressed = new Set(comparison?.regressed?.map((change) => change.id));
  const groups = all.map(({reason, specs}) => ({reason, specs: specs.filter((id) => !regressed.has(id))})).filter(({specs}) => specs.length);
  if (!groups.length) return null;
  return section('failures', 'Failures', groups.map((group) =>
    el('div.card.diagnosis', el('p.prose', group.reason), specList(group.specs, timelines))));
}

const diffClasses = new Map([['+', '.added'], ['-', '.removed'], ['@', '.muted']]);

function diffView(lines, open) {
  if (!lines?.length) return null;
  const view = el('details', el('summary', "The controller's writes"),
    el('pre.diff', lines.map((line) => el('span' + (diffClasses.get(line[0]) ?? ''), line, '\n'))));
  view.open = open;
  return view;
}

function changeRows(changes, timelines, openFirst = false) {
  const rows = el('ul', changes.map((change, i) => el('li',
    change.isField ? el('code', change.id) : timelines.link(change.id), ' ',
    el('span.transition', change.was === change.now ? 'other writes' : `${change.was} \u2192 ${change.now}`),
    diffView(change.diff, openFirst && i === 0))));
  return changes.length > 2 * maxUnfolded ? el('details', el('summary', `${changes.length} specs`), rows) : rows;
}

// regressionRows gives each cause once, above the specs that have it. A field has none.
function regressionRows(changes, groups, timelines) {
  const causes = new Map(groups.flatMap((group) => group.specs.map((id) => [id, group.reason])));
  return [...groupBy(changes, (change) => causes.get(change.id))].map(([cause, same]) =>
    [optional('p.prose', cause), changeRows(same, timelines)]);
}

function comparisonSection(comparison, groups, timelines) {
  if (!comparison) return null;
  const cards = ['regressed', 'fixed', 'changed'].filter((trend) => comparison[trend]?.length).map((trend) => {
    const changes = comparison[trend];
    const rows = trend === 'regressed' ? regressionRows(changes, groups, timelines) : changeRows(changes, timelines, trend === 'changed');
    return set(el('div.card.changes', el('h3', `${changes.length} ${trend}`), rows), {'data-trend': trend});
  });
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
