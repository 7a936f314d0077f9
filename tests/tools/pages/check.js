// Runs a test's steps after the page's own script, and leaves the verdict on the root element.

const all = selector => [...document.querySelectorAll(selector)].filter(each => each.checkVisibility());
const textOf = selector => all(selector).map(each => each.textContent).join('\n');

function expect(holds, what) {
  if (!holds) throw new Error(what);
}

function expectText(selector, text) {
  expect(textOf(selector).includes(text), `${selector} lacks ${text}`);
}

// Without waiting for the event.
function open(hash) {
  location.hash = hash;
  window.onhashchange();
}

function type(text) {
  const [box] = all('input[type=search]');
  box.value = text;
  box.dispatchEvent(new Event('input'));
}

function check(steps) {
  let verdict = 'passed';
  try {
    steps();
  } catch (error) {
    verdict = error.stack.replace(/[<>]/g, '');
  }
  document.documentElement.dataset.verdict = verdict;
}
