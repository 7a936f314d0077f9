check(() => {
  expectText('h2', 'Shapes::total(Shape[])');
  all('.source [data-line="30"]')[0].click();
  expectText('.source .linked', 'sum += shape.area();');
  expectText('.bytecodes .linked', 'invokeinterface');
  expectText('.tall .linked', '<class Shapes$Square>');
  expect(!textOf('.tall .linked').includes('prologue'), 'only the line\'s own code is lit');
  expectText('.tall .heat', '%');

  type('circle AREA');
  expect(all('.method').length === 1, 'the search finds one method');
  open(all('.method')[0].hash);
  expectText('.source', 'Math.PI * radius');

  open('sites');
  expect(all('.site summary')[0].textContent.startsWith('megamorphic'), 'megamorphic comes first');
  expectText('.site td', '7,000,000');

  open('timeline');
  expect(all('svg').length === 3 && document.querySelectorAll('rect').length > 10, 'three charts');

  open('flame');
  const frame = () => all('.flame div').find(each => each.title.startsWith('Shapes::total'));
  const width = frame().offsetWidth;
  frame().click();
  expect(frame().offsetWidth > width, 'a click zooms');

  open('classes');
  expectText('h2', 'Interface table for Shapes$Shape');
});
