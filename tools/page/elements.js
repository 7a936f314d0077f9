// Making elements and text. What comes from a report reaches the page only through `h`.

// Characters that would be invisible, or would reorder the text around them, are spelled out.
const printable = text => String(text).replace(
    /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    character => '\\u' + character.charCodeAt(0).toString(16).padStart(4, '0'));

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element[name] = value;
    else if (name === 'style') Object.assign(element.style, value);
    else if (value !== undefined) element.setAttribute(name, printable(value));
  }
  for (const child of children.flat(3)) {
    if (child || child === 0) element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

// h('td.number', {title: 'x'}, 'text', element, ...). The attributes are optional.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, children[0]?.constructor === Object ? children.shift() : {}, children);
}

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// A heading that starts with '>' makes a column of numbers.
function table(headings, rows) {
  const kind = column => headings[column].startsWith('>') ? '.number' : '';
  return h('table.ruled',
      h('tr', headings.map((heading, i) => h('th' + kind(i), heading.replace(/^>/, '')))),
      rows.map(row => h('tr', row.map((cell, i) => h('td' + kind(i), cell)))));
}

// Makes elements for only so many items at a time, since a large program has thousands.
function paged(items, render, pageSize = 200) {
  const list = h('div');
  const extend = start => {
    list.append(...items.slice(start, start + pageSize).map(render));
    const left = items.length - start - pageSize;
    if (left <= 0) return;
    const more = h('button', {onclick: () => { more.remove(); extend(start + pageSize); }},
        `${grouped(left)} more`);
    list.append(more);
  };
  extend(0);
  return items.length ? list : h('p.faint.sheet', 'Nothing matches.');
}

// Calls `update` now and at each keystroke, with a test for texts that hold all the words typed.
function searchBox(placeholder, update) {
  const apply = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    update(text => words.every(word => text.toLowerCase().includes(word)));
  };
  const box = h('input', {type: 'search', placeholder, 'aria-label': placeholder, oninput: apply});
  apply();
  return box;
}

// A report leaves out what is zero or empty, so these helpers accept undefined.
const sum = numbers => numbers.reduce((total, number) => total + (number ?? 0), 0);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number ?? 0), 0);
const total = (samples = {}) => sum(Object.values(samples));
const grouped = (number = 0) => number.toLocaleString('en-US');
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;
const share = (part = 0, whole) => (whole ? 100 * part / whole : 0).toFixed(1) + '%';
const percent = fraction => 100 * fraction + '%';
const memory = bytes => Math.round(bytes / 2 ** 20) + ' MiB';
const titleOf = method => `${method.holder}::${method.name}${method.parameters ?? ''}`;
const withoutPackage = (name = '') => name.slice(name.lastIndexOf('.') + 1);

function duration(microseconds = 0) {
  if (microseconds >= 999500) return (microseconds / 1e6).toFixed(2) + ' s';
  return (microseconds / 1e3).toFixed(microseconds && microseconds < 9950 ? 1 : 0) + ' ms';
}

function addTo(map, key, amount = 0) {
  map.set(key, (map.get(key) ?? 0) + amount);
}
