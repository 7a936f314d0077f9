check(() => {
  type('Shapes::total');
  open(all('.method')[0].hash + '/1');
  expectText('button[aria-pressed=true]', 'optimizer');
  expectText('.tall', 'inlined Shapes$Square::area');
  expectText('.extras td', 'the receiver was of an unexpected class');
  expectText('.extras code', 'sum += shape.area();');
  open('timeline');
  expectText('h2', 'Deoptimizations');
});
