\ What to pack for a hike, within 10 kg.
Maximize
 value: 9 tent + 6 stove + 7 camera + 3 book + 4 rope + 8 food
Subject To
 weight: 4.5 tent + 2 stove + 2.5 camera + 1 book + 1.5 rope + 3.5 food <= 10
 cooking: stove - food <= 0
Binaries
 tent stove camera book rope food
End
