"""Spells out the plain data in a pickle without unpickling it: nothing is imported, built or called."""

import pickletools
from typing import Any


def plain_data(pickled: bytes) -> Any:
    """Numbers, text, lists and dictionaries as they are, tuples as lists, and None for any other object."""
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}
    for opcode, argument, _ in pickletools.genops(pickled):
        name, before = opcode.name, opcode.stack_before
        if name == "MARK":
            marks.append(len(stack))
        elif name.endswith("PUT") or name == "MEMOIZE":
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            stack.append(memo[argument])
        elif name == "STOP":
            return stack[-1]
        else:
            marked = pickletools.markobject in before
            start = marks.pop() - before.index(pickletools.markobject) if marked else len(stack) - len(before)
            stack[start:] = [_result(name, argument, stack[start:])] if opcode.stack_after else []
    return None


def _result(name: str, argument: Any, taken: list[Any]) -> Any:
    if "TUPLE" in name or "LIST" in name:
        return taken
    if "DICT" in name:
        return _filled({}, taken)
    if name.startswith("APPEND") and isinstance(taken[0], list):
        taken[0].extend(taken[1:])
        return taken[0]
    if name.startswith("SETITEM") and isinstance(taken[0], dict):
        return _filled(taken[0], taken[1:])
    if name in ("NEWTRUE", "NEWFALSE"):
        return name == "NEWTRUE"
    return argument if any(kind in name for kind in ("INT", "LONG", "FLOAT", "STRING", "UNICODE")) else None


def _filled(target: dict[Any, Any], items: list[Any]) -> dict[Any, Any]:
    pairs = zip(items[::2], items[1::2], strict=True)
    target.update((key, value) for key, value in pairs if isinstance(key, str | int))
    return target
