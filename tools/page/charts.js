// Bars and timelines, coloured by what the thread was doing.

const ACTIVITIES = ['interpreter', 'template', 'optimizer', 'inlined', 'routine', 'native',
  'runtime', 'compiler', 'collector'];

const colourOf = activity => `var(--${ACTIVITIES.includes(activity) ? activity : 'runtime'})`;
const swatch = activity => h('span.swatch', {style: {background: colourOf(activity)}});
const inOrder = (samples = {}) => Object.entries(samples)
    .sort(([a], [b]) => ACTIVITIES.indexOf(a) - ACTIVITIES.indexOf(b));

const legend = samples => h('div.bar', inOrder(samples).map(([activity, count]) =>
  h('span', swatch(activity), activity, ' ', h('span.faint', share(count, total(samples))))));

const meter = (samples, whole) => h('div.meter', inOrder(samples).map(([activity, count]) =>
  h('span', {style: {width: percent(count / whole), background: colourOf(activity)}})));

// Holds marks whose x is in microseconds, and whose y is from 0 to 1.
const timeChart = (length, height, marks) => h('div',
    svg('svg', {viewBox: `0 0 ${length} 1`, preserveAspectRatio: 'none', height}, marks),
    h('div.axis', [0, 1, 2, 3, 4].map(quarter => h('span', duration(length * quarter / 4)))));

const block = (x, width, bottom, height, activity, title) => svg('rect',
    {x, width, y: 1 - bottom - height, height, style: {fill: colourOf(activity)}},
    svg('title', {}, title));

// A column for each step of time, which shows the share of each activity.
function warmUpChart(run, length = run.wallTime ?? 1, height = 120) {
  const step = run.timelineStep ?? 0;
  return timeChart(length, height, (run.timeline ?? []).map((samples, i) => {
    let below = 0;
    return inOrder(samples).map(([activity, count]) => {
      const part = count / total(samples);
      below += part;
      return block(i * step, step, below - part, part, activity,
          `${duration(i * step)}: ${activity} ${share(part, 1)}`);
    });
  }));
}

// A column for each step of time, as tall as the number of events in it.
function eventChart(events, length, height = 120) {
  const step = length / 240;
  const columns = new Map();
  for (const event of events) {
    const column = Math.floor(Math.min(event.time ?? 0, length - 1) / step);
    if (!columns.has(column)) columns.set(column, []);
    columns.get(column).push(event);
  }
  const tallest = largest([...columns.values()].map(column => column.length));
  return timeChart(length, height, [...columns].map(([column, members]) => {
    let below = 0;
    return [...new Set(members.map(event => event.activity))].map(activity => {
      const alike = members.filter(event => event.activity === activity);
      const names = alike.slice(0, 5).map(event => event.title).join(', ');
      below += alike.length;
      return block(column * step, step, (below - alike.length) / tallest, alike.length / tallest,
          activity, `${duration(column * step)}: ${names}${alike.length > 5 ? ', …' : ''}`);
    });
  }));
}
