// The page of breve-compare.

// Undefined if no run has the figure. Only the VM's own figures can be missing.
function spreadOf({measurements}, figure) {
  const values = measurements.map(run => run[figure]).filter(value => value !== undefined)
      .sort((a, b) => a - b);
  if (!values.length) return undefined;
  const median = (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
  return {least: values[0], median, most: values.at(-1)};
}

// A bar for each median, and a line over the range of the runs.
function barChart(configurations, title, figure, format) {
  const spreads = configurations.map(each => spreadOf(each, figure));
  const scale = largest(spreads.map(spread => spread?.most)) || 1;
  return h('section.card', h('h3', title), h('table', configurations.map((each, i) => {
    if (!spreads[i]) return null;
    const {least, median, most} = spreads[i];
    return h('tr', {title: `from ${format(least)} to ${format(most)}`},
        h('td', each.name), h('td.number', format(median)),
        h('td.track', meter({[each.profile?.topTier]: median}, scale),
            h('div.range', {style: {left: percent(least / scale), width: percent((most - least) / scale)}})));
  })));
}

function timesTable(configurations, baseline) {
  const times = configurations.map(each =>
    spreadOf(each, 'wallTime') ?? {least: 0, median: 0, most: 0});
  const canJudge = baseline.measurements.length >= 3;
  const alike = i => configurations.filter((_, j) =>
    j !== i && times[i].least <= times[j].most && times[j].least <= times[i].most);
  return table(['', '>median', '>spread', '>speed-up', 'options', 'within the noise of'],
      configurations.map((each, i) => [h('b', each.name), duration(times[i].median),
        '±' + share(times[i].most - times[i].least, 2 * times[i].median),
        baseline.failure ? '' : (times[0].median / times[i].median).toFixed(2) + '×',
        h('code', each.options?.join(' ')),
        h('span.note', canJudge ? alike(i).map(other => other.name).join(', ') : 'too few runs to tell')]));
}

function methodsTable(profiled) {
  const rows = new Map();
  profiled.forEach(({profile}, column) => {
    for (const method of profile.methods ?? []) {
      // The number in a hidden class's name differs from run to run.
      const title = titleOf({...method, holder: method.holder?.split('/')[0]});
      if (!rows.has(title)) rows.set(title, profiled.map(() => 0));
      rows.get(title)[column] += total(method.samples) / total(profile.samples);
    }
  });
  const ranked = [...rows].sort((a, b) => largest(b[1]) - largest(a[1]));
  const cell = (part, column) => part ? [duration(part * profiled[column].profile.cpuTime),
    h('span.faint', ' ' + share(part, 1))] : '';
  const list = h('div');
  const box = searchBox('Search methods', matches => list.replaceChildren(table(
      [...profiled.map(each => '>' + each.name), 'method, without its callees'],
      ranked.filter(([title]) => matches(title)).slice(0, 100)
          .map(([title, parts]) => [...parts.map(cell), title]))));
  return [h('div.bar', box), list];
}

const errorsOf = (title, lines = []) =>
  h('div.alarm', h('b', title), lines.map(line => h('div.errors', line)));

function failures({exitStatus, threw, errors, configurations}) {
  const what = threw ? 'A thread threw an exception' : exitStatus && 'The program failed';
  return [what ? errorsOf(`${what}, so the times may be of unfinished work.`, errors) : null,
    configurations.filter(each => each.failure)
        .map(each => errorsOf(`A run of "${each.name}" ${each.failure}.`, each.errors))];
}

function verdict({threw, disagreements, outputIgnored, exitStatus = 0}) {
  if (disagreements) {
    return h('div.alarm', h('b', 'The runs disagree.'), disagreements.map(line => h('div', line)));
  }
  return h(threw || exitStatus ? 'p.note' : 'p.good', `Every run ${outputIgnored ? '' : 'printed the same output and '}ended ` +
      `with status ${exitStatus}.`);
}

function showComparison(comparison) {
  const words = comparison.arguments ?? [];
  const configurations = comparison.configurations.filter(each => !each.failure);
  const profiled = configurations.filter(each => each.profile);
  const chart = (...parameters) => barChart(configurations, ...parameters);
  document.title = printable(`${words.join(' ')} - breve-compare`);
  document.body.append(
      h('header', h('h1', words.join(' ')),
          h('p', `${counted(comparison.configurations[0].measurements.length, 'run')} of each, taking turns`)),
      h('main', h('div.sheet',
          verdict(comparison), failures(comparison),
          timesTable(configurations, comparison.configurations[0]),
          h('h2', 'Medians and ranges'),
          h('div.cards', chart('Time', 'wallTime', duration), chart('CPU time', 'cpuTime', duration),
              chart('Peak memory', 'peakMemory', memory), chart('Compiling', 'compileTime', duration),
              chart('Collecting', 'collectTime', duration)),
          h('h2', 'Warm-up'),
          profiled.map(({name, profile}) => [h('div.bar', h('h3', name), legend(profile.samples)),
            warmUpChart(profile, profile.wallTime, 48)]),
          h('h2', 'Where the CPU time went'), methodsTable(profiled))));
}
