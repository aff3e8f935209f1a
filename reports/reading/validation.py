"""Checks JSON data against the types of the schema, and names the key at fault.

msgspec does the checking. It cannot choose between two `TypedDict`s, and knows neither the schema's
`Constraint`s nor the rules in `consistency`. So we descend into a value as far as those occur, and
hand each part below to msgspec. A *path* names a place in the data, as `$.rows[0].mean` does.

A *constraint* is a condition on one value, attached to its type by `Annotated`. A *rule* ties the
keys of one object together: `RULES` maps a `TypedDict` to a function that yields each breach. A
*tag* is the `command` or `kind` of an object.
"""

import re
import sys
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NotRequired,
    TypeGuard,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import msgspec

from neurodrift.reports.reading.consistency import RULES
from neurodrift.reports.schema.claims import OutcomeJson
from neurodrift.reports.schema.pictures import StoredPicture
from neurodrift.reports.schema.proofs import ClaimProofJson, StatementJson
from neurodrift.reports.schema.results import ResultJson

Json = TypeVar("Json")
Schema = Any  # a type as a value, such as `list[GrowthJson] | None`

_TAG_KEYS = ("command", "kind")  # whose value says which `TypedDict` of a union is meant
_FREE_FORM_KEYS = ("evidence", "witness")  # under which a user's check may have put anything
_WORDS_FOR_TYPES = {  # by the names that msgspec's messages have
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}


class SchemaError(Exception):
    """The data differ from the schema. The message says where, and how."""

    def __init__(self, path: str, complaint: str) -> None:
        super().__init__(f"`{path}` {complaint}")


def check_result(content: object) -> ResultJson:
    """Return the content itself, or raise `SchemaError` if it is no result as we write them."""
    _check_numbers(convert(content, ResultJson), "$")
    result = cast(ResultJson, content)  # the converted copy lacks unknown keys, and has 1.0 for 1
    if result["command"] == "verify":
        for key in ("claims", "supporting"):
            for index, outcome in enumerate(result[key]):
                _check_evidence(outcome, f"$.{key}[{index}].evidence")
    return result


def has_type(value: object, schema: type[Json]) -> TypeGuard[Json]:
    """Return whether the JSON value is as this type of the schema demands."""
    try:
        convert(value, schema)
    except SchemaError:
        return False
    return True


def _check_evidence(outcome: OutcomeJson, path: str) -> None:
    """Check the proof, statement and pictures of a checked claim, if neurodrift wrote them.

    A user's check may put anything under these names, so ours are recognised by their keys or tag.
    """
    proof = outcome["evidence"].get("proof")
    if isinstance(proof, dict) and {"steps", "digest"} <= proof.keys():
        convert(proof, ClaimProofJson, f"{path}.proof")

    statement = outcome["evidence"].get("statement")
    if isinstance(statement, dict) and {"given", "then", "symbols"} <= statement.keys():
        convert(statement, StatementJson, f"{path}.statement")

    pictures = outcome["evidence"].get("pictures")
    for index, picture in enumerate(pictures if isinstance(pictures, list) else []):
        if any(_has_tag(picture, picture_type) for picture_type in get_args(StoredPicture)):
            picture_path = f"{path}.pictures[{index}]"
            _check_numbers(convert(picture, StoredPicture, picture_path), picture_path)


def _check_numbers(value: object, path: str) -> None:
    """Refuse NaN, infinity and integers beyond all floats, which Python's JSON reader lets pass.

    What stands under one of the `_FREE_FORM_KEYS` is not looked at.
    """
    if isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        raise SchemaError(path, "should be a finite number")
    if isinstance(value, list):
        for index, item in enumerate(value):
            _check_numbers(item, f"{path}[{index}]")
    elif isinstance(value, dict):
        for key, entry in value.items():
            if key not in _FREE_FORM_KEYS:
                _check_numbers(entry, f"{path}.{key}")


def convert(value: Any, schema: Schema, path: str = "$") -> Any:
    """Return a copy of the value with only the keys that the schema has, or raise `SchemaError`."""
    if _can_msgspec_check(schema):
        return _convert_by_msgspec(value, schema, path)
    if is_typeddict(schema):
        return _convert_object(value, schema, path)

    origin: object = get_origin(schema)
    arguments = get_args(schema)
    if origin is list:
        items = enumerate(_convert_by_msgspec(value, list, path))
        return [convert(item, arguments[0], f"{path}[{index}]") for index, item in items]
    if origin is dict:
        entries = _convert_by_msgspec(value, dict, path).items()
        return {key: convert(entry, arguments[1], f"{path}.{key}") for key, entry in entries}
    if origin is Annotated:  # a type, followed by its constraints
        converted = convert(value, arguments[0], path)
        for constraint in arguments[1:]:
            if not constraint.holds(value):
                raise SchemaError(path, constraint.complaint)
        return converted
    return _convert_union(value, arguments, path)  # the schema has no other kind of type


def _convert_object(value: Any, schema: Schema, path: str) -> dict[str, Any]:
    """Convert a value to a `TypedDict` key by key, and then apply that type's rule."""
    _convert_by_msgspec(value, dict, path)
    converted = {}
    for key, key_schema in _schemas_by_key(schema).items():
        if key in value:
            converted[key] = convert(value[key], key_schema, f"{path}.{key}")
        elif key in schema.__required_keys__:
            raise SchemaError(f"{path}.{key}", "is missing")
    if schema in RULES:
        for fault in RULES[schema](value):
            raise SchemaError(path + fault.path, fault.complaint)
    return converted


def _convert_union(value: Any, alternatives: tuple[Schema, ...], path: str) -> Any:
    """Convert a value to the alternative that it resembles most.

    That is one with the value's tag. Among several, or if none has it, the keys decide: the fewer
    differ, the better.
    """
    if value is None and NoneType in alternatives:
        return None
    candidates = [schema for schema in alternatives if schema is not NoneType]
    if len(candidates) == 1:
        return convert(value, candidates[0], path)

    keys = _convert_by_msgspec(value, dict, path).keys()

    def resemblance(schema: Schema) -> tuple[bool, int]:
        differing_keys = keys ^ _schemas_by_key(schema).keys()
        return _has_tag(value, schema), -len(differing_keys)

    return convert(value, max(candidates, key=resemblance), path)


def _has_tag(value: object, schema: Schema) -> bool:
    """Return whether the value is an object with the `command` or `kind` of this `TypedDict`."""
    if not isinstance(value, dict):
        return False
    return any(
        value.get(key) in get_args(key_schema)
        for key, key_schema in _schemas_by_key(schema).items()
        if key in _TAG_KEYS
    )


@cache
def _schemas_by_key(schema: Schema) -> dict[str, Schema]:
    """Return the type of each key of a `TypedDict`, be the key required or not."""
    return {
        key: get_args(hint)[0] if get_origin(hint) is NotRequired else hint
        for key, hint in get_type_hints(schema, include_extras=True).items()
    }


@cache
def _can_msgspec_check(schema: Schema) -> bool:
    """Return whether the type holds no constraint, no rule and no choice between `TypedDict`s."""
    if is_typeddict(schema):
        return schema not in RULES and all(
            map(_can_msgspec_check, _schemas_by_key(schema).values())
        )
    origin: object = get_origin(schema)
    arguments = get_args(schema)
    if origin is Annotated:
        return False
    if origin in (Union, UnionType) and sum(map(is_typeddict, arguments)) > 1:
        return False
    return all(map(_can_msgspec_check, arguments))


def _convert_by_msgspec(value: object, schema: Schema, path: str) -> Any:
    """Let msgspec convert the value, and put its complaint, if it has one, into our words."""
    try:
        return msgspec.convert(value, schema)
    except msgspec.ValidationError as error:
        message, _, inner_path = str(error).partition(" - at `$")
    path += inner_path.removesuffix("`")

    if missing := re.fullmatch(r"Object missing required field `(.*)`", message):
        raise SchemaError(f"{path}.{missing[1]}", "is missing")
    if expected := re.match(r"Expected `(.*?)`", message):
        types = [_WORDS_FOR_TYPES.get(name, name) for name in expected[1].split(" | ")]
        raise SchemaError(path, f"should be {' or '.join(types)}")
    if unknown := re.fullmatch(r"Invalid enum value (.*)", message):
        raise SchemaError(path, f"has the unknown value {unknown[1]}")
    raise SchemaError(path, f"is wrong ({message})")
