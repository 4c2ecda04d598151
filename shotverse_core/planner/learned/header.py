"""What a planner file says about itself."""

from typing import Literal

from pydantic import Field, model_validator

from ...trajectory.record import Record


class Shape(Record):
    """The defaults are the paper's where it gives them, and GenDoP's width."""

    rank: int = Field(default=32, gt=0, le=1024)
    queries: int = Field(default=8, ge=0, le=256)  # a shot; with 0, the states of its caption are its codes
    layers: int = Field(default=12, gt=0, le=64)
    width: int = Field(default=1024, gt=0, le=4096)
    heads: int = Field(default=16, gt=0)
    positions: int = Field(default=4096, ge=256, le=32768)  # codes and pose tokens together

    @model_validator(mode="after")
    def _heads_divide_width(self) -> "Shape":
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the heads")
        return self


class Header(Record):
    version: Literal[1] = 1
    backbone: str = Field(max_length=500)
    backbone_digest: str = Field(max_length=64)
    shape: Shape
