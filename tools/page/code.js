// One method: its source, bytecode and machine code side by side. Lines that belong together have
// the same data-line or data-bci, and light up together.

const bytecodeAt = (method, bci = 0) => method.bytecode?.find(each => (each.bci ?? 0) === bci);
const sourceAt = (method, line) => method.source?.lines?.[line - method.source.firstLine] ?? '';

// The bytecode of the compiled method itself, in which an inlined instruction was called.
function outermostBci(code, instruction) {
  let bci = instruction.bci;
  for (let scope = instruction.scope; scope !== undefined; scope = code.inlining[scope].parent) {
    bci = code.inlining[scope].bci ?? 0;
  }
  return bci;
}

function codeLine(link, samples, whole, place, ...content) {
  const strength = Math.min(0.6, 0.12 + 2 * samples / whole);
  return h('div.line', {'data-line': link.line, 'data-bci': link.bci},
      h('span.heat', samples ? {style: {background: `rgb(var(--hot) / ${strength})`}} : {},
          samples ? share(samples, whole) : ''),
      h('span.place', place), content);
}

const pane = (selector, title, ...content) =>
  h('section.pane' + selector, h('h3', title), h('div.mono', content));

function instructionText({text = '', comments = []}) {
  const [, before, name, after] = text.match(/^([^<]*)(<.*>)?(.*)$/s);
  return [before, name && h('span.name', name), after,
    comments.map(comment => h('span.note', `  ; ${comment}`))];
}

function assemblyLines(run, code, lineOfBci) {
  const lines = [];
  let previous = {};
  for (const instruction of code.instructions) {
    const bci = outermostBci(code, instruction);
    const link = {bci, line: lineOfBci.get(bci)};
    if (instruction.slowPath && !previous.slowPath) lines.push(h('div.line.divider', 'Slow paths'));
    if (instruction.scope !== undefined && instruction.scope !== previous.scope) {
      const inlined = run.methods[code.inlining[instruction.scope].method ?? 0];
      const source = sourceAt(inlined, bytecodeAt(inlined, instruction.bci)?.line).trim();
      lines.push(codeLine(link, 0, 0, '',
          h('span.good', `inlined ${withoutPackage(inlined.holder)}::${inlined.name}  `),
          h('span.faint', source)));
    }
    if (instruction.label) lines.push(codeLine(link, 0, 0, instruction.label + ':'));
    lines.push(codeLine(link, instruction.samples, code.samples,
        (instruction.offset ?? 0).toString(16).padStart(4, '0'), instructionText(instruction)));
    previous = instruction;
  }
  return lines;
}

function whyNoCode(run, method, code) {
  if (!code) return `Not compiled: ${method.notCompiled?.template ?? 'it stayed in the interpreter'}.`;
  return run.listingFailure ??
      'This report does not hold the code. Record the program with --method, or with more --listings.';
}

function linkPanes(panes) {
  const light = (row, scrolls) => {
    for (const lit of panes.querySelectorAll('.linked')) lit.classList.remove('linked');
    const {line, bci} = row.dataset;
    const selector = bci === undefined ? `[data-line="${line}"]` :
        `[data-bci="${bci}"], .source [data-line="${line}"]`;
    for (const linked of panes.querySelectorAll(selector)) linked.classList.add('linked');
    for (const view of scrolls ? panes.querySelectorAll('.pane > div') : []) {
      const linked = [...view.querySelectorAll('.linked')];
      if (!linked.length) continue;
      const heat = each => parseFloat(each.firstChild.textContent) || 0;
      const hottest = linked.reduce((best, next) => heat(next) > heat(best) ? next : best);
      const isInReach = view.contains(row) && row.offsetTop < view.scrollTop + view.clientHeight;
      if (!isInReach) view.scrollTop = hottest.offsetTop - view.clientHeight / 2;
    }
  };
  const follow = scrolls => event => {
    const row = event.target.closest('[data-line], [data-bci]');
    if (row) light(row, scrolls);
  };
  panes.onmouseover = follow(false);
  panes.onclick = follow(true);
}

function codePanes(run, method, code) {
  const bytecode = method.bytecode ?? [];
  const lineOfBci = new Map(bytecode.map(each => [each.bci ?? 0, each.line]));
  const [byBci, byLine] = [new Map(), new Map()];
  for (const instruction of code?.instructions ?? []) {
    addTo(byBci, outermostBci(code, instruction), instruction.samples);
  }
  for (const [bci, samples] of byBci) addTo(byLine, lineOfBci.get(bci), samples);

  const {path, firstLine = 0, lines = []} = method.source ?? {};
  const margin = lines.reduce((least, text) =>
    text.trim() ? Math.min(least, text.search(/\S/)) : least, Infinity);
  const panes = h('div.panes',
      pane('.source', ['Source ', h('span.faint', {title: path}, method.sourceFile)],
          lines.map((text, i) => codeLine({line: firstLine + i}, byLine.get(firstLine + i),
              code?.samples, firstLine + i, text.slice(margin))),
          !lines.length && h('p.faint', method.sourceFile ?
              'Not found. --source-path says where to look.' :
              method.samples?.native ? 'A native method has none.' : 'Not recorded.')),
      pane('.bytecodes', 'Bytecode', bytecode.map(({bci = 0, line, text}) =>
        codeLine({bci, line}, byBci.get(bci), code?.samples, bci, h('span.bytecode', text)))),
      pane('.tall', 'Machine code', code?.instructions ? assemblyLines(run, code, lineOfBci) :
          h('p.faint', whyNoCode(run, method, code))));
  linkPanes(panes);
  // Once the panes are on the page, they go to the hottest line.
  const [hottest] = [...byLine].filter(([line, samples]) => line && samples)
      .sort((a, b) => b[1] - a[1])[0] ?? [];
  queueMicrotask(() => panes.querySelector(`[data-line="${hottest}"]`)?.click());
  return panes;
}

function lineOrBci(method, bci) {
  const line = bytecodeAt(method, bci)?.line;
  return line ? `line ${line}` : `bci ${bci}`;
}

function verdictTable(run, method, {inlining, verdicts}) {
  const describe = ({scope, bci = 0} = {}) => {
    if (scope === undefined) return lineOrBci(method, bci);
    const index = inlining[scope].method ?? 0;
    return [`${lineOrBci(run.methods[index], bci)} of `, methodLink(run, index)];
  };
  return table(['where', 'pass', 'outcome'], verdicts.map(({place, pass, text, missed, obstacle}) =>
    [describe(place), pass, [h(missed ? 'span.note' : 'span.good', text), obstacle && [', at ', describe(obstacle)]]]));
}

function inliningTree(run, method, {inlining}) {
  const children = new Map();
  inlining.forEach((call, i) => children.get(call.parent)?.push(i) ?? children.set(call.parent, [i]));
  const rowsBelow = (parent, caller, depth) => (children.get(parent) ?? []).flatMap(i => {
    const {method: index = 0, bci = 0, refusal} = inlining[i];
    const call = h('span', {style: {paddingLeft: `${depth * 1.5}em`}},
        h('span.faint', `${lineOrBci(caller, bci)} `), methodLink(run, index));
    return [[call, refusal ? h('span.note', refusal) : h('span.good', 'inlined')],
      ...rowsBelow(i, run.methods[index], depth + 1)];
  });
  return table(['call', 'outcome'], rowsBelow(undefined, method, 0));
}

const deoptimizationTable = (run, deoptimizations) => table(
    ['>at', 'cause', '>times', 'in', '>line', 'source'],
    deoptimizations.map(({time, cause, explanation, count, method = 0, line}) => [duration(time),
      [h('span.note', cause), explanation && `: ${explanation}`], grouped(count), methodLink(run, method), line,
      h('code', sourceAt(run.methods[method], line).trim())]));

// Without `version`, shows the code that ran most, or else the newest.
function methodDetail(run, index, version) {
  const method = run.methods[index];
  const versions = method.compilations ?? [];
  const code = versions[version] ??
      versions.reduce((best, next) => (next.samples ?? 0) >= (best.samples ?? 0) ? next : best, versions[0]);
  const whole = total(run.samples);
  const sites = (method.sites ?? []).filter(site => site.receivers);
  return h('div.detail',
      h('h2', titleOf(method)),
      h('div.bar',
          h('span.faint', `${share(total(method.samples), whole)} of the time, ` +
              `${share(method.samplesWithCallees, whole)} with callees`),
          versions.map((each, i) => h('button', {
            'aria-pressed': each === code,
            title: `Compiled at ${duration(each.time)} (${each.reason})`,
            onclick: () => { location.hash = `methods/${index}/${i}`; },
          }, swatch(each.tier), `${each.tier}, ${grouped(each.size)} B `,
          h('span.faint', share(each.samples, whole))))),
      codePanes(run, method, code),
      h('div.extras',
          sites.length > 0 && [h('h3', 'Call sites'), sites.map(site => siteEntry(run, site))],
          method.inlinedInto && [h('h3', 'Inlined into'),
            h('div.bar', method.inlinedInto.map(caller => methodLink(run, caller)))],
          code?.inlining && [h('h3', 'Inlining'), inliningTree(run, method, code)],
          code?.verdicts && [h('h3', 'Optimizations'), verdictTable(run, method, code)],
          method.deoptimizations &&
              [h('h3', 'Deoptimizations'), deoptimizationTable(run, method.deoptimizations)]));
}
