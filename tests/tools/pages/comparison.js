check(() => {
  expectText('.good', 'same output');
  const bars = all('.card:first-child .meter span').map(each => each.offsetWidth);
  expect(bars.length === 6 && bars[0] > 2 * bars[1], 'the interpreter has the longer bar');
  expect(all('svg').length === bars.length - 3, 'each of Breve\'s configurations has a warm-up chart');
  type('::total');
  expectText('td', 'Shapes::total(Shape[])');
  expect(!textOf('td').includes('::area'), 'the search hides other methods');
});
