check(() => {
  expectText('.alarm', 'The program failed');
  expectText('.errors', '<b>three findings</b>');
  expectText('.alarm', '"broken" crashed with SIGABRT');
  expectText('.errors', 'in optimized code');
  expect(!textOf('td').includes('broken'), 'a configuration that failed has no times');
});
