// The page of breve-inspect. The address says what it shows: #methods/INDEX/VERSION, #sites, ...

const methodLink = (run, index) => h('a', {href: `#methods/${index}`}, titleOf(run.methods[index]));

function methodsView(run) {
  const ranked = run.methods
      .map((method, index) => ({method, index, own: total(method.samples), title: titleOf(method)}))
      .sort((a, b) => b.own - a.own || !b.method.library - !a.method.library ||
          (b.method.samplesWithCallees ?? 0) - (a.method.samplesWithCallees ?? 0));
  let chosen;
  const entry = ({method, index, own, title}) =>
    h('a.method', {href: `#methods/${index}`, title, 'aria-current': index === chosen},
        h('div', h('span.number', own ? share(own, total(run.samples)) : ''), h('b', method.name),
            method.parameters),
        h('div.faint', withoutPackage(method.holder)), meter(method.samples, ranked[0].own));
  const list = h('div');
  const box = searchBox(`Search ${counted(ranked.length, 'method')}`, matches =>
    list.replaceChildren(paged(ranked.filter(each => matches(each.title)), entry)));
  const view = h('div.explorer', h('aside', box, list), h('div'));
  view.select = (index, version) => {
    chosen = run.methods[index] ? index :
        (ranked.find(each => each.method.bytecode) ?? ranked[0])?.index;
    for (const link of list.querySelectorAll('a')) {
      link.setAttribute('aria-current', link.hash === `#methods/${chosen}`);
    }
    if (chosen !== undefined) view.lastChild.replaceWith(methodDetail(run, chosen, version));
  };
  return view;
}

function timelineView(run) {
  const length = run.wallTime ?? 1;
  const compiles = run.methods.flatMap((method, index) => (method.compilations ?? []).map(code =>
    ({...code, index, activity: code.tier, title: titleOf(method)})));
  const collections = (run.collections ?? []).map(each => ({...each, activity: 'collector',
    title: `${each.full ? 'full' : 'young'} ${duration(each.duration)}`}));
  const cycles = run.cycles ?? [];
  const deoptimizations = run.methods.flatMap(method => method.deoptimizations ?? [])
      .sort((a, b) => a.time - b.time);
  const slowest = compiles.slice().sort((a, b) => (b.duration ?? 0) - (a.duration ?? 0));
  return h('div.sheet',
      h('h2', 'What ran'), legend(run.samples), warmUpChart(run),
      h('h2', `${counted(compiles.length, 'compilation')} in ${duration(run.compileTime)}`),
      eventChart(compiles, length),
      h('h2', `${counted(collections.length, 'collection')} in ${duration(run.collectTime)}`),
      eventChart(collections, length, 30),
      collections.length > 0 &&
          h('p', `The longest pause took ${duration(largest(collections.map(each => each.duration ?? 0)))}.`),
      cycles.length > 0 && [h('h2', counted(cycles.length, 'concurrent cycle')),
        table(['>at', '>marked for', 'cause', '>heap before', '>after'], cycles.slice(0, 100).map(each =>
          [duration(each.time), duration(each.duration), each.cause,
            `${grouped(each.usedBefore)} B`, `${grouped(each.usedAfter)} B`]))],
      h('h2', 'Longest compilations'),
      table(['>at', '>took', 'tier', '>code', 'method'], slowest.slice(0, 15).map(each =>
        [duration(each.time), `${grouped(each.duration)} µs`, [swatch(each.tier), each.tier],
          `${grouped(each.size)} B`, methodLink(run, each.index)])),
      deoptimizations.length > 0 &&
          [h('h2', 'Deoptimizations'), deoptimizationTable(run, deoptimizations)]);
}

function classesView(run) {
  const slots = (title, rows = []) => [h('h2', title),
    table(['>slot', 'method', 'supplied by', ''], rows.map((slot, i) =>
      [i, slot.method, h('span.name', slot.supplier), h('span.note', slot.remark)]))];
  const fields = (title, rows) => rows && [h('h2', title),
    table(['>offset', '>bytes', 'type', 'name', 'declared by'], rows.map(field =>
      [field.offset ?? 0, field.size, field.type, field.name, field.holder]))];
  return h('div', run.classes.map(type => h('div.sheet',
      h('h1', type.declaration),
      fields(`An instance takes ${type.instanceSize} bytes`, type.fields),
      type.references && h('p', 'Reference map: ',
          type.references.map(each => `${each.count} at offset ${each.offset}`).join(', ')),
      fields('Static fields', type.staticFields),
      slots(type.interface ? 'An implementation\'s table' : 'Vtable', type.vtable),
      type.interfaceTables?.map(each => slots(`Interface table for ${each.name}`, each.slots)),
      h('h2', 'Methods that need no vtable slot'),
      table(['method', 'why'], (type.slotless ?? []).map(each => [each.method, each.remark])),
      h('h2', 'Constant pool'),
      table(['>#', 'tag', 'value'], (type.constants ?? []).map(each =>
        [each.index, each.tag, h('code', each.text)])))));
}

function showRun(run) {
  run.methods ??= [];
  const tabs = [['methods', 'Methods', methodsView], ['sites', 'Call sites', sitesView],
    ['timeline', 'Timeline', timelineView], ['flame', 'Flame graph', flameView]];
  if (run.classes) tabs.push(['classes', 'Classes', classesView]);
  const links = tabs.map(([name, title]) => h('a', {href: '#' + name}, title));
  const main = h('main');
  document.title = printable(`${run.program ?? 'Classes'} - breve-inspect`);
  document.body.append(h('header', h('h1', run.program),
      h('p', `${duration(run.wallTime)}, ${duration(run.cpuTime)} of CPU, ` +
          counted(total(run.samples), 'sample') +
          (run.exitStatus ? `; it ended with status ${run.exitStatus}` : '')), h('nav', links)), main);

  const views = [];
  window.onhashchange = () => {
    const [name, ...numbers] = location.hash.slice(1).split('/');
    const chosen = Math.max(0, tabs.findIndex(tab => tab[0] === name));
    views[chosen] ??= main.appendChild(tabs[chosen][2](run));
    views.forEach((view, i) => { view.hidden = i !== chosen; });
    links.forEach((link, i) => link.setAttribute('aria-current', i === chosen && 'page'));
    views[chosen].select?.(...numbers.map(Number));
  };
  window.onhashchange();
}
