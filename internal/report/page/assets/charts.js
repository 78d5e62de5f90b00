const percent = (fraction) => `${100 * fraction}%`;

// timeAxis spans the run and all that it shows, so that phases and instances line up.
function timeAxis(report) {
  const spans = [report, ...(report.phases ?? [])].filter((span) => instant(span.started) !== null);
  const times = [
    ...spans.flatMap((span) => [instant(span.started), instant(span.started) + span.seconds]),
    ...(report.instances ?? []).flatMap((instance) => [instant(instance.started), instant(instance.ended)]),
  ].filter((time) => time !== null);
  if (!times.length) times.push(0);
  // An instance may be far older than the run. Its bar is cut, so that the phases stay legible.
  const start = spans.length ? Math.min(...spans.map((span) => instant(span.started))) : Math.min(...times);
  const end = Math.max(...times, start + 1);
  const place = (time) => Math.max(0, time - start) / (end - start);
  const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800];
  const step = steps.find((s) => (end - start) / s <= 6) ?? 3600 * Math.ceil((end - start) / 6 / 3600);
  return {
    end,
    ticks() {
      const ticks = [];
      for (let at = 0; place(start + at) < 0.9; at += step) {
        ticks.push(el('span', duration(at)));
        ticks.at(-1).style.left = percent(place(start + at));
      }
      return set(el('div.ticks', ticks), {role: 'img', 'aria-label': 'Time since the run started'});
    },
    bar(selector, from, to) {
      if (from === null) return null;
      const bar = el(selector);
      bar.style.left = percent(place(from));
      bar.style.width = percent(Math.max(0, place(to) - place(from)));
      const label = from < start ? 'started before the run' : `started ${duration(from - start)} into the run`;
      return set(el('div.track', bar), {role: 'img', 'aria-label': label, title: label});
    },
  };
}

function phasesSection(phases, axis) {
  if (!phases.length) return null;
  const rows = phases.map((phase) => {
    const from = instant(phase.started);
    return el('tr',
      rowHeader(phase.name, optional('p.muted', phase.detail)),
      el('td', duration(phase.seconds)),
      el('td',
        axis.bar(phase.error ? 'div.bar.broken' : 'div.bar', from, from + phase.seconds),
        phase.error ? el('p.failure', 'Failed: ', phase.error) : null));
  });
  return section('phases', 'Phases', table('table.spans', ['Phase', 'Time', axis.ticks()], rows));
}

function instancesSection(instances, axis) {
  if (!instances.length) return null;
  const rows = instances.map((instance) => {
    const [from, to] = [instant(instance.started), instant(instance.ended)];
    const name = [instance.pod, instance.container].filter(Boolean).join('/');
    let lifetime = 'unknown';
    if (from !== null) lifetime = to === null ? 'no end seen' : duration(to - from);
    return el('tr',
      rowHeader(name, el('p.muted', `restart ${instance.restart}, ${instance.lines} log lines`)),
      el('td', lifetime),
      el('td',
        axis.bar(to === null ? 'div.bar.endless' : 'div.bar', from, to ?? axis.end),
        el('p.muted', el('code', instance.path)),
        instance.gaps?.map((gap) => el('p.gap', el('strong', 'Gap in the log: '), gap))));
  });
  return section('instances', 'Controller instances', table('table.spans', ['Instance', 'Lifetime', axis.ticks()], rows));
}

// trafficChart is a table with a bar in each row, so that every number can be read as well as seen.
function trafficChart(trial) {
  const counts = trial.traffic.map((step) => new Map(Object.entries(step.requests ?? {})));
  const backEnds = [...new Set(counts.flatMap((requests) => [...requests.keys()]))].sort();
  const series = [
    ...backEnds.map((name, i) => ({name, fill: `fill${i % 4}`})),
    {name: 'failures', fill: 'broken'},
  ];
  // With more back ends than fills, they share one column.
  const crowded = backEnds.length > 4;
  const rows = trial.traffic.map((step, i) => {
    const values = [...backEnds.map((name) => counts[i].get(name) ?? 0), step.failures];
    const total = values.reduce((sum, value) => sum + value);
    const segments = values.map((value, j) => {
      if (!value) return null;
      const segment = set(el(`span.${series[j].fill}`), {title: `${series[j].name}: ${value}`});
      segment.style.flexGrow = value;
      return segment;
    });
    const share = (value) => (value ? el('span.muted', ` (${Number((100 * value / total).toFixed(1))}%)`) : null);
    const count = (value) => el('td.count', value, share(value));
    const listed = () => el('td', [...counts[i]].sort().map(([name, value]) => [el('span.count', `${name}: ${value}`), ' ']));
    return el('tr',
      rowHeader(step.step),
      el('td', decoration(el('div.split', segments))),
      crowded ? [listed(), count(step.failures)] : values.map(count));
  });
  const legend = series.map(({name, fill}) => [decoration(el(`span.swatch.${fill}`)), name]);
  return [el('h3', trial.id), table('table.traffic', ['Step', 'Share of requests', ...(crowded ? ['Requests', legend.at(-1)] : legend)], rows)];
}

function trafficSection(trials) {
  const charts = trials.filter((trial) => trial.traffic?.length).map(trafficChart);
  return charts.length ? section('traffic', 'Traffic', charts) : null;
}
