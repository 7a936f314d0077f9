// The flame graph, with callers above callees. A click zooms in on a frame.

const FRAME_HEIGHT = 18;
// As a fraction of the width: about a pixel.
const NARROWEST_FRAME = 0.001;

function stackTree(run) {
  const root = {title: 'all threads', samples: total(run.samples), children: []};
  const nodes = [];
  for (const {parent, method, samples = {}} of run.stacks ?? []) {
    const [activity] = Object.entries(samples).sort((a, b) => b[1] - a[1])[0] ?? [];
    const described = run.methods[method];
    const node = {
      parent: nodes[parent] ?? root, method, activity, samples: total(samples), children: [],
      title: described ? titleOf(described) : `[${activity}]`,
      label: described && `${withoutPackage(described.holder)}::${described.name}`,
    };
    nodes.push(node);
    node.parent.children.push(node);
  }
  return root;
}

function flameView(run) {
  const root = stackTree(run);
  const graph = h('div.flame');
  const status = h('span');
  let [focus, matches] = [root, () => true];

  const frame = (node, left, width, depth) => h(matches(node.title) ? 'div' : 'div.dimmed', {
    title: `${node.title}: ${share(node.samples, root.samples)}`,
    style: {left: percent(left), width: percent(width), top: `${depth * FRAME_HEIGHT}px`,
      background: colourOf(node.activity)},
    onclick: () => { focus = node; draw(); },
  }, width > 20 * NARROWEST_FRAME && (node.label ?? node.title));

  function draw() {
    const path = [];
    for (let node = focus.parent; node; node = node.parent) path.unshift(node);
    const frames = path.map((node, depth) => frame(node, 0, 1, depth));
    let deepest = 0;
    for (const pending = [[focus, 0, path.length]]; pending.length;) {
      let [node, left, depth] = pending.pop();
      frames.push(frame(node, left, node.samples / focus.samples, depth));
      deepest = Math.max(deepest, depth);
      for (const child of node.children.sort((a, b) => b.samples - a.samples)) {
        const width = child.samples / focus.samples;
        if (width >= NARROWEST_FRAME) pending.push([child, left, depth + 1]);
        left += width;
      }
    }
    graph.style.height = `${(deepest + 1) * FRAME_HEIGHT}px`;
    graph.replaceChildren();
    fill(graph, {}, frames);
    status.replaceChildren(focus.method === undefined ?
        h('span.faint', 'Click a frame to zoom.') : methodLink(run, focus.method));
  }

  const box = searchBox('Highlight methods', test => { matches = test; draw(); });
  return h('div.sheet', h('div.bar', box, status), legend(run.samples), graph);
}
