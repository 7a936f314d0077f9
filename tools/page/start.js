const report = JSON.parse(document.getElementById('report').textContent);
if (report.run) showRun(report.run);
else showComparison(report.comparison);
