// A longer list starts folded, so that the first screen has room for every title.
const maxUnfolded = 6;

const harms = new Map([
  ['destroys-or-leaks', 'destroys or leaks'], ['falsely-synced', 'falsely Synced'], ['loops-or-sticks', 'loops or sticks'], ['other', 'other'],
]);

function specList(ids, timelines) {
  const links = ids.map((id) => [timelines.link(id), ' ']);
  return ids.length > maxUnfolded ? el('details', el('summary', `${ids.length} specs`), links) : el('p', links);
}

function recipeView(recipe) {
  if (!recipe) return null;
  return [
    el('h4', recipe.needsTester ? 'The steps, of which one needs the tester' : 'To repeat it in any cluster and account'),
    el('pre.card', recipe.commands), el('h4', 'To clean up'), el('pre.card', recipe.cleanUp),
  ];
}

function findingRow(finding, timelines) {
  const doubt = finding.confidence === 'unconfirmed' ? el('span.tag', 'unconfirmed') : null;
  const summary = el('summary', el('span.harm', harms.get(finding.severity) ?? finding.severity),
    el('span.title', finding.title, ' ', doubt, finding.blame === 'controller' ? null : el('span.tag', finding.blame)));
  return set(el('details.finding', summary, el('div.body',
    facts([
      ['Expected', finding.expected], ['Happened', finding.happened], ['Cause', finding.explanation],
      ['Confidence', [finding.confidence, finding.secondOpinion].filter(Boolean).join(': ')], ['Seen in', finding.subjects?.join(', ')],
    ]),
    specList(finding.specs, timelines), recipeView(finding.recipe))), {'data-severity': finding.severity, 'data-confidence': finding.confidence});
}

function findingsSection({findings, knownFindings: known, next}, headline, timelines) {
  if (!findings?.length && !known?.length) return null;
  const list = (some) => (some?.length ? el('div.card', some.map((finding) => findingRow(finding, timelines))) : null);
  const view = section('findings', headline, list(findings),
    known?.length ? el('details.known', el('summary', `${known.length} known already`), list(known)) : null,
    next ? el('p.prose', el('strong', 'Next: '), next) : null);
  if (findings?.length === 1) view.querySelector('.finding').open = true;
  return view;
}

function gapsSection(gaps) {
  if (!gaps.length) return null;
  const size = (gap) => (gap.leaves ? counted(gap.leaves, 'leaf', 'leaves') : counted(gap.specs.length, 'spec', 'specs'));
  const rows = (some) => table('table.gaps', ['No verdict on', 'Size', 'Why', 'Remedy'], some.map((gap) =>
    el('tr', rowHeader(el('code', gap.subject)), el('td', size(gap)), el('td.prose', gap.reason), el('td.prose', gap.remedy))));
  const rest = gaps.slice(maxUnfolded / 2);
  return section('gaps', 'The largest gaps in coverage', rows(gaps.slice(0, maxUnfolded / 2)),
    rest.length ? el('details', el('summary', `${rest.length} more`), rows(rest)) : null);
}
