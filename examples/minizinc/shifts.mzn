% Four days of shifts, with rest after each night, no more than one night, and the best pay.
include "table.mzn";

enum Shift = {Rest, Day, Night};
array [Shift] of int: wage = [0, 3, 5];
array [int, 1..2] of Shift: may_follow =
  [| Rest, Day | Rest, Night | Day, Day | Day, Night | Day, Rest | Night, Rest |];

array [0..3] of var Shift: shift;

constraint forall (day in 0..2) (table([shift[day], shift[day + 1]], may_follow));
constraint count (day in 0..3) (shift[day] = Night) <= 1;
solve maximize sum (day in 0..3) (wage[shift[day]]);
