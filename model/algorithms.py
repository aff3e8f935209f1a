"""Turns the algorithm that a user gave into instances, which are algorithms at one size each.

A user gives a `Setting` or processes. A setting is a built-in (1+1) algorithm on one problem,
perhaps with several mutation operators to compare. A process is an algorithm of the user's own, as
a `Process` or as the text FILE.py:NAME. This file and `sweeps` tell these kinds apart, so that
other code need not.

To resolve an operator or a process is to load it, name it, and bind its parameters. Most operators
only draw step lengths, for the genes that mutate at the setting's rate. A `Mutation` makes the
whole offspring.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation
from neurodrift.model import definitions, operators, process
from neurodrift.model.instance import Algorithm, Instance
from neurodrift.model.operators import OperatorLike
from neurodrift.model.process import Process
from neurodrift.model.process_instance import ProcessInstance
from neurodrift.model.setting import Setting, changed_options
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values

AlgorithmLike = Setting | Process | str
AlgorithmsLike = AlgorithmLike | Sequence[Process | str]  # one algorithm, or processes to compare


def instances_by_algorithm(
    algorithms: AlgorithmsLike,
    sizes: values.SizesLike,
    compared_operators: Sequence[OperatorLike] = (),
) -> list[list[Instance]]:
    """Return an instance at each size: for each process, or for the setting with each operator."""
    parsed_sizes = values.parse_sizes(sizes)
    listed_operators = as_list(compared_operators)
    if isinstance(algorithms, Setting):
        return _setting_instances(algorithms, listed_operators, parsed_sizes)
    if listed_operators:
        raise InputError("`operator` does not apply to a process, which has its own. Drop it.")
    # An empty list is refused like anything else that is no process.
    return _process_instances(as_list(algorithms) or [algorithms], parsed_sizes)


def parse_instances(algorithm: AlgorithmLike, sizes: values.SizesLike) -> list[Instance]:
    """Return the instances of a single algorithm, in the order of their sizes."""
    instances, *further_algorithms = instances_by_algorithm(algorithm, sizes)
    if further_algorithms:
        raise InputError("Only `simulate` and `exact` compare several processes. Give one.")
    return instances


def parse_instance(algorithm: AlgorithmLike, r: values.NumberLike) -> Instance:
    """Return the instance of a single algorithm at a single size."""
    return parse_instances(algorithm, values.parse_size(r))[0]


def parse_setting_instance(setting: object, r: values.NumberLike) -> SettingInstance:
    """Return the instance of a setting at a single size. Anything but a setting is refused."""
    instance = parse_instance(require_setting(setting), r)
    assert isinstance(instance, SettingInstance)
    return instance


def require_setting(setting: object) -> Setting:
    """Return the argument if it is a setting, or else raise `InputError`."""
    if not isinstance(setting, Setting):
        raise InputError(
            f"{values.quote(setting)} is not a setting. Pass Setting(problem=..., ...)."
        )
    return setting


def resolve_operator_or_process(subject: OperatorLike | Process) -> AnyOperator | Process:
    """Return the operator or the process that a user means. A file is run once to learn which."""
    if isinstance(subject, Process):
        return process.resolve(subject)
    if not (isinstance(subject, str) and definitions.names_a_file(subject)):
        return operators.resolve(subject)
    definition = definitions.load(subject, noun="operator", expected_type=AnyOperator | Process)
    if isinstance(definition.value, Process):
        return process.from_definition(definition, source=subject.strip())
    return operators.from_definition(definition, source=subject.strip())


def algorithm_around(subject: OperatorLike | Process, setting: Setting) -> Algorithm:
    """Return the setting with the subject as its operator, or the subject if it is a process.

    A process takes nothing from the setting, so all options must then be at their defaults.
    """
    resolved = resolve_operator_or_process(subject)
    setting = require_setting(setting)
    if isinstance(resolved, Process):
        if options := changed_options(setting):
            raise InputError(
                f"`{min(options)}` does not apply to a process, which has its own. Drop it."
            )
        return resolved
    assert not isinstance(subject, Process)
    # An operator that is no `Mutation` stays as it was given, since results record that text.
    return replace(setting, operator=resolved if isinstance(resolved, Mutation) else subject)


def short_description(algorithm: Algorithm) -> str:
    """Return a phrase such as "BINA on half (rate 1/2)", or the name of a process."""
    if isinstance(algorithm, Process):
        return algorithm.name
    description = f"{algorithm.algorithm.upper()} on {algorithm.problem}"
    further_options = [
        f"{name} {value}"
        for name, value in changed_options(algorithm).items()
        if name not in ("algorithm", "problem")
    ]
    if further_options:
        description += f" ({', '.join(further_options)})"
    return description


def as_list(one_or_several: object) -> list[Any]:
    """Return the items of a list or a tuple, or anything else as the only item."""
    if isinstance(one_or_several, list | tuple):
        return list(one_or_several)
    return [one_or_several]


def _setting_instances(
    setting: Setting, compared_operators: list[OperatorLike], sizes: Sequence[int]
) -> list[list[Instance]]:
    """Return an instance at each size for each operator, which by default is the setting's."""
    as_given = compared_operators or [setting.operator]
    resolved = [operators.resolve(operator) for operator in as_given]
    unique_names = values.number_namesakes([operator.name for operator in resolved])
    # A `Mutation` has no rate, so the setting's rate goes to the other operators only. If all are
    # mutations, the rate is left in the setting, which then refuses it and does not ignore it.
    are_all_mutations = all(isinstance(operator, Mutation) for operator in resolved)
    rate_with_a_mutation = setting.rate if are_all_mutations else None

    instances: list[list[Instance]] = []
    for operator_as_given, operator, name in zip(as_given, resolved, unique_names, strict=True):
        if isinstance(operator, Mutation):
            variant = replace(setting, operator=operator, rate=rate_with_a_mutation)
        else:
            variant = replace(setting, operator=operator_as_given)
        if name != operator.name:
            operator = replace(operator, name=name)
        instances.append([SettingInstance(variant, operator, r) for r in sizes])
    return instances


def _process_instances(processes: list[object], sizes: Sequence[int]) -> list[list[Instance]]:
    """Return an instance at each size for each process."""
    resolved = [_resolve_process(candidate) for candidate in processes]
    unique_names = values.number_namesakes([algorithm.name for algorithm in resolved])
    return [
        [ProcessInstance(algorithm, name, r) for r in sizes]
        for algorithm, name in zip(resolved, unique_names, strict=True)
    ]


def _resolve_process(candidate: object) -> Process:
    """Return the process for a `Process` or for FILE.py:NAME. Anything else is refused."""
    if isinstance(candidate, Process):
        return process.resolve(candidate)
    if isinstance(candidate, str) and definitions.names_a_file(candidate):
        return process.resolve(candidate)
    raise InputError(
        f"{values.quote(candidate)} is not a setting or a process. Pass Setting(problem=..., ...), "
        "a Process, or a process's FILE.py:NAME."
    )
