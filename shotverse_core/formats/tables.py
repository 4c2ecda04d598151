"""Text files of numbers, a row a line."""

import re
from dataclasses import dataclass

import numpy as np

from .exchange import Remark

_REMARK = "# ShotVerse "
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Table:
    """`rows` have their line numbers. `heading` is the comments and a first line of words."""

    rows: list[tuple[int, list[str]]]
    heading: str
    remark: Remark | None

    @classmethod
    def of(cls, text: str) -> "Table":
        rows: list[tuple[int, list[str]]] = []
        heading, remark = [], None
        for number, line in enumerate(text.splitlines(), 1):
            line = line.strip()
            fields = line.partition("#")[0].replace(",", " ").replace(";", " ").split()
            if " ".join(line.split()[:2]) + " " == _REMARK:
                remark = Remark.model_validate_json(line[line.find("{") :])
            elif not fields or (not rows and not is_number(fields[0])):
                heading.append(line)
            elif re.search(r"\d,\d", line) and re.search(r"\d[\s;]+[-\d]", line) and "." not in line:
                raise ValueError(f"line {number} has decimal commas, where points are needed")
            else:
                rows.append((number, fields))
        return cls(rows, "\n".join(heading), remark)

    def numbers(self) -> np.ndarray:
        first, width = self.rows[0][0], len(self.rows[0][1])
        for number, fields in self.rows:
            if len(fields) != width:
                raise ValueError(f"line {number} has {len(fields)} values and line {first} has {width}")
        try:
            return np.array([fields for _, fields in self.rows], float)
        except ValueError:
            number = next(number for number, fields in self.rows if not all(map(is_number, fields)))
            raise ValueError(f"line {number} has something other than a number") from None


def is_number(field: str) -> bool:
    return len(field) < 400 and bool(_NUMBER.fullmatch(field))


def remark_line(remark: Remark) -> str:
    return f"{_REMARK}{remark.model_dump_json()}\n"


def lines(rows: np.ndarray) -> str:
    return "".join(" ".join(f"{value + 0.0:.12g}" for value in row) + "\n" for row in rows.tolist())
