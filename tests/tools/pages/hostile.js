check(() => {
  expectText('h1', '<img src=x onerror=alert(1)>');
  type('onclick');
  open(all('.method')[0].hash);
  expectText('h2', '" onclick=\'x\' &lt\\u001b\\u0007\\u000a');
  expectText('.source', '\x3c/script>\x3cscript>document.title=\'owned\'');
  expectText('.source', '\x3c!-- \\u001b[31m \\u202e');
  expectText('.bytecodes', '\\u001b[2J\\u0000\u{1F600}');
  for (const tab of ['sites', 'timeline', 'flame', 'classes']) open(tab);
  expect(document.title.startsWith('Hostile'), 'no script ran');
  expect(document.scripts.length === 3 && !document.querySelector('img, [onclick]'), 'no markup got in');
});
