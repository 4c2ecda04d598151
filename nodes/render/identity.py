"""A lasting identity for a loaded model: the nodes upstream of it, and the files that they name."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import folder_paths
from comfy_execution.graph_utils import is_link

import nodes

from ...shotverse_core.store import digest

Stamp = tuple[int, int]

# ComfyUI keeps a loaded model when its file is replaced. These are the files as each model first met them.
_first_stamps: WeakKeyDictionary[Any, dict[str, Stamp]] = WeakKeyDictionary()


class UnknownIdentityError(Exception):
    """Says why two runs cannot be shown to have the same model."""


def identity(prompt: Any, node_id: str, loaded: dict[str, Any]) -> str:
    """`loaded` are the node's model inputs, by name."""
    inputs = prompt.get_node(node_id)["inputs"]
    parts = []
    for name, value in loaded.items():
        if value is None:
            continue
        walk = _Walk(prompt)
        parts.append((name, walk.value(inputs[name])))
        holder = getattr(value, "patcher", value)
        known = _first_stamps.setdefault(getattr(holder, "model", holder), {})
        for path, stamp in walk.stamps.items():
            if known.setdefault(path, stamp) != stamp:
                raise UnknownIdentityError(f"{Path(path).name} changed while it was loaded")
    return digest(*parts)


class _Walk:
    def __init__(self, prompt: Any) -> None:
        self.prompt = prompt
        self.stamps: dict[str, Stamp] = {}
        self._seen: dict[str, str] = {}

    def value(self, value: Any) -> object:
        if not is_link(value):
            return value
        node_id, slot = value
        if node_id not in self._seen:
            self._seen[node_id] = self._node(self.prompt.get_node(node_id))
        return self._seen[node_id], slot

    def _node(self, node: dict[str, Any]) -> str:
        name, inputs = node["class_type"], node["inputs"]
        node_class = nodes.NODE_CLASS_MAPPINGS[name]
        changed = repr(node.get("is_changed"))
        if "nan" in changed or getattr(node_class, "NOT_IDEMPOTENT", False):
            raise UnknownIdentityError(f"{name} may give something new on each run")
        upstream = {key: self.value(value) for key, value in sorted(inputs.items())}
        # A file's name may also arrive over a link, from a node that holds the text.
        stamps = [self._stamp(path) for text in _strings(list(inputs.values())) for path in _model_files(text)]
        if getattr(node_class, "RELATIVE_PYTHON_MODULE", "").startswith("custom_nodes"):
            _check_custom(name, node_class, inputs, names_a_file=bool(stamps))
            stamps.append(_stamp(sys.modules[node_class.__module__].__file__ or ""))
        return digest(name, upstream, changed, stamps)

    def _stamp(self, path: str) -> Stamp:
        return self.stamps.setdefault(path, _stamp(path))


def _check_custom(name: str, node_class: Any, inputs: dict[str, Any], names_a_file: bool) -> None:
    """Another pack's node may load weights that its inputs do not name outright."""
    if not names_a_file and not any(map(is_link, inputs.values())):
        raise UnknownIdentityError(f"{name} names no model file")
    declared = node_class.INPUT_TYPES()
    for key, (kind, *_) in (declared.get("required", {}) | declared.get("optional", {})).items():
        text = inputs.get(key)
        if kind == "STRING" and text and not (isinstance(text, str) and _model_files(text)):
            raise UnknownIdentityError(f"the text in {name} may name files")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and not is_link(value):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _model_files(name: str) -> list[str]:
    if len(name) > 1000 or "." not in name:
        return []
    return sorted(
        {path for folder in folder_paths.folder_names_and_paths if (path := folder_paths.get_full_path(folder, name))}
    )


def _stamp(path: str) -> Stamp:
    stat = Path(path).stat()
    return stat.st_size, stat.st_mtime_ns
