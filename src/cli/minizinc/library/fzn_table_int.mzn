% FlatZinc's arrays have one dimension, so the rows go end to end.
predicate qcage_table_int(array [int] of var int: x, array [int] of int: rows);

predicate fzn_table_int(array [int] of var int: x, array [int, int] of int: t) =
  qcage_table_int(x, array1d(t));
