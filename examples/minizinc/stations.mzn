% Open the cheapest fire stations that reach every district.
int: sites = 6;
array [1..sites] of int: price = [5, 4, 6, 3, 7, 2];
array [int] of set of int: reached_from = [{1, 2}, {1, 3}, {2, 4}, {3, 5}, {4, 5, 6}, {1, 6}];

array [1..sites] of var bool: open;
var int: cost = sum (site in 1..sites) (price[site] * open[site]);

constraint forall (near in reached_from) (exists (site in near) (open[site]));
solve minimize cost;
output ["open = \([site | site in 1..sites where fix(open[site])]), cost = \(cost)\n"];
