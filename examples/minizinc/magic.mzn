% A magic square, in the one of its eight positions that has 2 at the top left and 7 beside it.
include "all_different.mzn";

array [1..3, 1..3] of var 1..9: square;

constraint all_different(square);
constraint forall (i in 1..3) (sum(square[i, ..]) = 15 /\ sum(square[.., i]) = 15);
constraint sum (i in 1..3) (square[i, i]) = 15 /\ sum (i in 1..3) (square[i, 4 - i]) = 15;
constraint square[1, 1] = 2 /\ square[1, 2] < square[2, 1];
solve satisfy;
