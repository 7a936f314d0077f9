check(() => {
  open('timeline');
  expectText('h2', '1 concurrent cycle');
  expectText('p', 'The longest pause took');
  expectText('td', 'Tenured Threshold');
  expectText('td', '9,000 B');
});
