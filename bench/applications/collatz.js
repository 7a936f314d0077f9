// Counts numbers by the length of their Collatz sequence, and sorts the counts.
var counts = {};
for (var start = 1; start < 60000; start++) {
  var steps = 0;
  for (var n = start; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  counts["steps " + steps] = (counts["steps " + steps] || 0) + 1;
}
var ranked = Object.keys(counts).sort(function (a, b) { return counts[b] - counts[a] || (a < b ? -1 : 1); });
print(JSON.stringify(ranked.slice(0, 5)));
