"""safetensors files with a versioned header of ours."""

from pathlib import Path
from typing import TypeVar

import torch
from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from .errors import ShotVerseError
from .files import PathLike, replacing
from .trajectory.record import Record, first_fault

Header = TypeVar("Header", bound=Record)
REMEDY = "export or download it again"


def write_tensors(path: PathLike, key: str, header: Record, tensors: dict[str, torch.Tensor]) -> None:
    with replacing(path) as partial:
        try:
            save_file(
                {name: own.contiguous() for name, own in tensors.items()}, partial, {key: header.model_dump_json()}
            )
        except SafetensorError as error:
            raise OSError(None, str(error)) from error


def read_tensors(path: PathLike, key: str, kind: type[Header], noun: str) -> tuple[Header, dict[str, torch.Tensor]]:
    """`noun` is what messages call such a file."""
    name = Path(path).name
    try:
        with safe_open(path, "pt") as file:
            if key not in (file.metadata() or {}):
                raise ShotVerseError(f"{name} is not a ShotVerse {noun}; choose a file that its trainer exported.")
            header = kind.model_validate_json(file.metadata()[key])
            tensors = {own: file.get_tensor(own) for own in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError) as error:
        raise ShotVerseError(f"The {noun} {name} cannot be read ({error}); {REMEDY}.") from None
    except ValidationError as error:
        if any(fault["loc"] == ("version",) for fault in error.errors()):
            raise ShotVerseError(f"{name} has a format version that this release lacks; update ShotVerse.") from None
        raise ShotVerseError(f"The header of {name} is damaged {first_fault(error)}; {REMEDY}.") from None
    for own, tensor in tensors.items():
        if not tensor.float().isfinite().all():
            raise ShotVerseError(
                f"The {noun} {name} is damaged ({own:.80} holds values that are not numbers); {REMEDY}."
            )
    return header, tensors
