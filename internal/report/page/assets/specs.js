const checkOrder = ['applied', 'quiet', 'reverted', 'ignored', 'edit-retained', 'unrelated-edit', 'resumed'];

// arrowKeys makes the matrix one tab stop instead of two hundred.
// Left and right wrap, so that no cell is cut off by absent neighbours.
function arrowKeys(matrix) {
  const buttons = [...matrix.querySelectorAll('button')];
  const enter = (current) => buttons.forEach((button) => (button.tabIndex = button === current ? 0 : -1));
  const column = (button) => button.closest('td').cellIndex;
  for (const button of buttons) {
    button.addEventListener('focus', () => enter(button));
    button.addEventListener('keydown', (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const visible = buttons.filter((other) => !other.closest('tr').hidden);
      const vertical = visible.filter((other) => column(other) === column(button));
      const step = (line, by) => line[line.indexOf(button) + by] ?? button;
      const next = {
        ArrowLeft: step(visible, -1),
        ArrowRight: step(visible, 1),
        ArrowUp: step(vertical, -1),
        ArrowDown: step(vertical, 1),
        Home: visible[0],
        End: visible.at(-1),
      }[event.key];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }
  enter(buttons[0]);
}

function matrixSection(specs, timelines) {
  if (!specs.length) return null;
  // A check that this page does not know gets a column at the end.
  const checks = [...new Set([...checkOrder, ...specs.map((spec) => spec.check)])];
  const scenarios = groupBy(specs, (spec) => spec.scenario);
  const rows = [...scenarios.keys()].sort().map((scenario) => {
    const cells = groupBy(scenarios.get(scenario), (spec) => spec.check);
    return el('tr', rowHeader(scenario), checks.map((check) =>
      el('td', cells.get(check)?.map((spec) => timelines.button(spec)) ?? decoration(el('span.absent', '\u00b7')))));
  });
  const matrix = table('table.matrix', ['Scenario', ...checks], rows);
  arrowKeys(matrix);
  return section('matrix', 'Scenarios',
    el('p.muted', 'Choose a cell to see its timeline: arrow keys move, Enter opens, Esc closes. A dot means no such spec in this run.'),
    matrix);
}

function otherSpecsSection(specs, timelines) {
  if (!specs.length) return null;
  const rows = specs.map((spec) => el('tr',
    rowHeader(spec.id), el('td', timelines.button(spec)), el('td', duration(spec.seconds)), el('td.prose', spec.reason)));
  return section('others', 'Feature and traffic specs', table('table.others', ['Spec', 'Outcome', 'Time', 'Reason'], rows));
}

function specSections(specs, timelines) {
  if (!specs.length) return section('matrix', 'Scenarios', el('p.muted', 'No spec ran.'));
  return [
    matrixSection(specs.filter((spec) => spec.scenario), timelines),
    otherSpecsSection(specs.filter((spec) => !spec.scenario), timelines),
  ];
}
