"""Describes witnesses, and writes the shell commands that show them again.

A witness is a state that a result points to, such as the one with the least drift.
"""

import shlex
from collections.abc import Iterable
from typing import Any

from neurodrift.model.instance import Instance
from neurodrift.model.setting import changed_options as changed_options
from neurodrift.model.text import values

# JSON data: "setting", "r", "genes" or "state", perhaps "replay", and facts about the state.
Witness = dict[str, Any]


def witness(instance: Instance, state: Iterable[int], **facts: object) -> Witness:
    """Return a state as results give it, with these facts and a command that shows the state."""
    entries = [int(entry) for entry in state]
    command = instance.state_command
    state_option = {command.option: ",".join(map(str, entries))}
    return {
        "setting": instance.algorithm.to_dict(),
        "r": instance.r,
        **instance.described(entries),
        **command_entry(command.name, instance, **state_option),
        **facts,
    }


def command_entry(command: str, instance: Instance, **options: object) -> dict[str, str]:
    """Return {"replay": this command for the instance}, or {} if it cannot be typed."""
    algorithm_options = instance.command_line_options()
    if algorithm_options is None:
        return {}
    size = f"-r {values.power_of_two(instance.r)}"
    parts = ["neurodrift", command, flags(algorithm_options), size, flags(options)]
    return {"replay": " ".join(part for part in parts if part)}


def flags(options: dict[str, Any]) -> str:
    """Return the options that are not None as they are typed in a shell, such as "--at-least 1"."""
    words = []
    for name, value in options.items():
        if value is not None:
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join(words)
