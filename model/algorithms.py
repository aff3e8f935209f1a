"""From what a user names to instances: a setting with its operators, or processes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation
from neurodrift.model import definitions, operators, process
from neurodrift.model.instance import Instance
from neurodrift.model.operators import OperatorLike
from neurodrift.model.process import Process
from neurodrift.model.process_instance import ProcessInstance
from neurodrift.model.setting import Setting
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values

AlgorithmLike = Setting | Process | str
Compared = AlgorithmLike | Sequence[Process | str]


def groups(
    given: Compared, sizes: values.Sizes, others: Sequence[OperatorLike] = ()
) -> list[list[Instance]]:
    """For each process, or for the setting with each of `others`: an instance at each size."""
    listed = values.sizes(sizes)
    if not isinstance(given, Setting):
        if as_list(others):
            raise InputError("`operator` does not apply to a process, which has its own. Drop it.")
        processes = [_process(each) for each in as_list(given) or [given]]
        names = _numbered([each.name for each in processes])
        return [
            [ProcessInstance(each, name, r) for r in listed]
            for each, name in zip(processes, names, strict=True)
        ]
    named = as_list(others) or [given.operator]
    resolved = [operators.resolve(each) for each in named]
    # Among several operators, the rate is for those that have one.
    keeps_rate = all(isinstance(operator, Mutation) for operator in resolved)
    found: list[list[Instance]] = []
    names = _numbered([operator.name for operator in resolved])
    for each, operator, name in zip(named, resolved, names, strict=True):
        if isinstance(operator, Mutation):
            setting = replace(given, operator=operator, rate=given.rate if keeps_rate else None)
        else:
            setting = replace(given, operator=each)
        operator = operator if name == operator.name else replace(operator, name=name)
        found.append([SettingInstance(setting, operator, r) for r in listed])
    return found


def at_sizes(given: AlgorithmLike, sizes: values.Sizes) -> list[Instance]:
    first, *others = groups(given, sizes)
    if others:
        raise InputError("Only `simulate` and `exact` compare several processes. Give one.")
    return first


def at_size(given: AlgorithmLike, r: values.Number) -> Instance:
    return at_sizes(given, values.size(r))[0]


def of_setting(given: object, r: values.Number) -> SettingInstance:
    instance = at_size(required_setting(given), r)
    assert isinstance(instance, SettingInstance)
    return instance


def required_setting(given: object) -> Setting:
    if not isinstance(given, Setting):
        raise InputError(f"{values.shown(given)} is not a setting. Pass Setting(problem=..., ...).")
    return given


def operator_or_process(given: OperatorLike | Process) -> AnyOperator | Process:
    """Resolve either kind. A file is run just once to find out which it names."""
    if isinstance(given, str) and definitions.names_a_file(given):
        found = definitions.load(given, "operator", AnyOperator | Process)
        kind = process if isinstance(found.value, Process) else operators
        return kind.of_definition(found, given.strip())  # type: ignore[no-any-return]
    return process.resolve(given) if isinstance(given, Process) else operators.resolve(given)


def _process(given: object) -> Process:
    if isinstance(given, Process) or definitions.names_a_file(given):
        return process.resolve(given)  # type: ignore[arg-type]
    raise InputError(
        f"{values.shown(given)} is not a setting or a process. Pass Setting(problem=..., ...), a "
        "Process, or a process's FILE.py:NAME."
    )


def as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _numbered(names: list[str]) -> list[str]:
    """Number the namesakes, so that tables can tell them apart."""
    return [name + f" ({i + 1})" * (name in names[:i]) for i, name in enumerate(names)]
