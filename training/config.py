"""The recipes: typed, and closed to unknown keys."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import Field, PositiveFloat, PositiveInt, TypeAdapter, ValidationError, model_validator

from shotverse_core import ShotVerseError
from shotverse_core.controller.adapter import Attention, Expert
from shotverse_core.files import read_text
from shotverse_core.planner.learned.header import Shape
from shotverse_core.trajectory.record import Record, first_fault

RECIPES = Path(__file__).parent / "configs"


class Loop(Record):
    steps: PositiveInt
    batch: PositiveInt  # samples a step, over all ranks
    micro_batch: PositiveInt = 1  # samples a forward; the rest of the batch is accumulated
    learning_rate: PositiveFloat = 1e-4
    warmup: int = Field(default=0, ge=0)
    decay: bool = False  # in a straight line, to 0 at the last step
    weight_decay: float = Field(default=0.01, ge=0)
    clip: PositiveFloat = 1.0
    seed: int = Field(default=0, ge=0)
    bf16: bool = True
    activations: Literal["keep", "checkpoint", "offload"] = "checkpoint"
    save_every: PositiveInt = 100
    workers: int = Field(default=2, ge=0)


class ControllerConfig(Record):
    kind: Literal["controller"] = "controller"
    dataset: Path
    output: Path
    experts: dict[Expert, Path] = Field(min_length=1)
    encoders: str = "Wan-AI/Wan2.1-T2V-1.3B-Diffusers"
    attention: Attention = "full"
    rope: Literal["additive", "algorithm_1", "3d"] = "additive"
    camera: bool = True
    rank: PositiveInt = 128
    loop: Loop

    @model_validator(mode="after")
    def _is_one_model(self) -> "ControllerConfig":
        if "single" in self.experts and len(self.experts) > 1:
            raise ValueError("experts are high and low, or single alone")
        return self


class PlannerConfig(Record):
    kind: Literal["planner"] = "planner"
    datasets: tuple[Path, ...] = Field(min_length=1)
    output: Path
    backbone: str = "Qwen/Qwen3-VL-2B-Instruct"
    shape: Shape = Field(default_factory=Shape)
    code_penalty: float = Field(default=1e-3, ge=0)
    loop: Loop


Config = Annotated[ControllerConfig | PlannerConfig, Field(discriminator="kind")]


def read_config(path: Path, overrides: Sequence[str] = ()) -> ControllerConfig | PlannerConfig:
    """An override reads like `loop.steps=200`."""
    try:
        fields = yaml.safe_load(read_text(path))
        for override in overrides:
            name, value = override.split("=", 1)
            *parents, last = name.split(".")
            section = fields
            for parent in parents:
                section = section.setdefault(parent, {})
            section[last] = yaml.safe_load(value)
        return TypeAdapter(Config).validate_python(fields)
    except ValidationError as error:
        raise ShotVerseError(f"{path.name} is wrong {first_fault(error)}; correct that key.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise ShotVerseError(f"{path.name} is not valid YAML ({' '.join(str(error).split())}); correct it.") from None
    except (ValueError, TypeError, AttributeError):
        raise ShotVerseError(f"{' '.join(overrides)} cannot be applied; write each like loop.steps=200.") from None
