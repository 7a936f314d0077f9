check(() => {
  type('Chances::work');
  open(all('.method')[0].hash);
  expectText('.extras h3', 'Optimizations');
  expectText('.extras td', 'allocated: it is stored in another object, at line 11');
});
