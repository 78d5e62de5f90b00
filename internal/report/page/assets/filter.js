// specFilter hides the rows in which no spec has both the text and the outcome.
function specFilter(specs, timelines) {
  if (!specs.length) return null;
  const text = set(el('input'), {type: 'search', placeholder: 'Search ids, labels and reasons', 'aria-label': 'Search the specs'});
  const outcomes = [...groupBy(specs, (spec) => spec.outcome)].map(([outcome, group]) => set(el('option', `${outcome} (${group.length})`), {value: outcome}));
  const outcome = set(el('select', set(el('option', 'any outcome'), {value: ''}), outcomes), {'aria-label': 'Outcome'});
  const count = set(el('span.muted'), {role: 'status'});
  const apply = () => {
    const words = text.value.toLowerCase().split(/\s+/);
    const found = timelines.filter((spec) => {
      const searched = [spec.id, spec.fails, spec.reason, spec.labels].join(' ').toLowerCase();
      return (!outcome.value || spec.outcome === outcome.value) && words.every((word) => searched.includes(word));
    });
    count.textContent = found === specs.length ? '' : `${found} of ${specs.length} specs`;
  };
  text.addEventListener('input', apply);
  outcome.addEventListener('input', apply);
  return el('search.filter', text, outcome, count);
}
