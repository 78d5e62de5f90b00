// A longer list starts folded, so that the first screen has room for every reason.
const maxUnfolded = 6;

function specList(ids, timelines) {
  const links = ids.map((id) => [timelines.link(id), ' ']);
  return ids.length > maxUnfolded ? el('details', el('summary', `${ids.length} specs`), links) : el('p', links);
}

function failuresSection(groups, timelines) {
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

function changeList(trend, changes, timelines) {
  if (!changes?.length) return null;
  const rows = changes.map((change, i) => el('li',
    change.isField ? el('code', change.id) : timelines.link(change.id), ' ',
    el('span.transition', change.was === change.now ? 'other writes' : `${change.was} \u2192 ${change.now}`),
    trend === 'regressed' ? optional('p.prose', change.reason) : null,
    diffView(change.diff, trend === 'changed' && i === 0)));
  return set(el('div.card.changes', el('h3', `${changes.length} ${trend}`), el('ul', rows)), {'data-trend': trend});
}

function comparisonSection(comparison, timelines) {
  if (!comparison) return null;
  const lists = ['regressed', 'fixed', 'changed'].map((trend) => changeList(trend, comparison[trend], timelines)).filter(Boolean);
  return section('comparison', 'Compared with the baseline',
    el('p.muted', el('code', comparison.baseline), `, run ${comparison.runId}; ${comparison.compared} specs have a verdict in both.`),
    comparison.differences ? el('ul.differences', comparison.differences.map((text) => el('li.prose', text))) : null,
    lists.length ? lists : el('p', 'Nothing differs.'));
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
