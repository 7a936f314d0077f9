// Call sites, with their receivers and history.

const STATES_BY_COST = ['megamorphic', 'polymorphic', 'monomorphic'];

const callsOf = site => sum([site.otherCalls, ...site.receivers.map(each => each.calls)]);

function siteDetails(site) {
  const calls = callsOf(site);
  const receivers = site.receivers.slice().sort((a, b) => (b.calls ?? 0) - (a.calls ?? 0));
  if (site.otherCalls) {
    receivers.push({type: 'other classes', target: `by ${site.dispatch}`, calls: site.otherCalls});
  }
  return [
    table(['>calls', '>share', 'receiver', 'target'], receivers.map(each =>
      [grouped(each.calls), share(each.calls, calls), h('span.name', each.type), each.target])),
    table(['>at', 'became', 'on meeting', 'in'], (site.history ?? []).map(each =>
      [duration(each.time), each.state, each.receiver, each.tier]))];
}

function siteEntry(run, site, caller, isOpen) {
  const style = STATES_BY_COST.includes(site.state) ? '.' + site.state : '';
  return h('details.site', {open: isOpen ? '' : undefined},
      h('summary', h('b' + style, site.state), ` ${counted(callsOf(site), 'call')}`,
          site.samples && `, ${share(site.samples, total(run.samples))} of the time`, ' ', caller,
          h('span.faint', site.line ? ` line ${site.line} ` : ` bci ${site.bci ?? 0} `),
          h('code.bytecode', site.instruction)),
      siteDetails(site));
}

function sitesView(run) {
  const rank = site => STATES_BY_COST.indexOf(site.state);
  const sites = run.methods.flatMap((method, index) => (method.sites ?? [])
      .filter(site => site.receivers && rank(site) >= 0)
      .map(site => ({site, index, calls: callsOf(site), text: [titleOf(method), site.state,
        site.instruction, ...site.receivers.map(each => each.type)].join(' ')})));
  sites.sort((a, b) => rank(a.site) - rank(b.site) || b.calls - a.calls);
  const list = h('div');
  const box = searchBox('Search call sites', matches => list.replaceChildren(paged(
      sites.filter(each => matches(each.text)),
      ({site, index}, i) => siteEntry(run, site, methodLink(run, index), i < 3), 100)));
  return h('div.sheet',
      h('div.bar', box, !run.countedCalls && h('span.note',
          'Recorded without --sites, so most calls from compiled code are not counted.')),
      list);
}
