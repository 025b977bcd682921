"""Boards that are plain data, and that draw themselves."""

from __future__ import annotations

import json
from typing import Union

from . import _core


class _Drawn:
    """Text for `print`, and SVG for a notebook. A copy or a pickle keeps only the data."""

    _picture: _core.BoardPicture | None = None

    def __str__(self) -> str:
        return self._picture.text().rstrip() if self._picture else repr(self)

    def _repr_svg_(self) -> str | None:
        return self._picture.svg() if self._picture else None

    def __getstate__(self) -> None:
        return None


class KenKenBoard(_Drawn, list[list[int]]):
    """The digits of a KenKen, a Sudoku or a Futoshiki, row by row."""


class DigitsBoard(_Drawn, dict[str, list[str]]):
    """Rows of horizontal edges under `h` and of vertical ones under `v`: a piece or `.` each."""


class ProblemBoard(_Drawn, dict[str, int]):
    """The value of each variable, by its name."""


Board = Union[KenKenBoard, DigitsBoard, ProblemBoard]


def board_of(picture: _core.BoardPicture) -> Board:
    data = json.loads(picture.json())
    board: Board
    if isinstance(data, list):
        board = KenKenBoard(data)
    elif isinstance(data.get("h"), list):
        board = DigitsBoard(data)
    else:
        board = ProblemBoard(data)
    board._picture = picture
    return board
