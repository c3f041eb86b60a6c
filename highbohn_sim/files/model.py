"""The base of every file's schema: tolerant about spelling, strict about everything else."""

from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from highbohn_sim.errors import InputError
from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.keys import BadKey, Key, match_keys, whole_number_keys
from highbohn_sim.files.messages import explain
from highbohn_sim.files.names import find_name


class Model(BaseModel):
    """A table in a file. Keys and `Literal` choices may be in any case and spacing."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        types = {field.alias or name: field.annotation for name, field in cls.model_fields.items()}
        table = match_keys(data, types)
        return {key: _adapt(value, types[key], (key,)) for key, value in table.items()}


AnyModel = TypeVar("AnyModel", bound=BaseModel)


def validate(model_cls: type[AnyModel], data: object, source: str) -> AnyModel:
    """The model that `data` describes, or an error that names `source`, the key and the mend."""
    try:
        return model_cls.model_validate(data)
    except ValidationError as error:
        raise InputError(explain(error, data, source)) from None


def _adapt(value: Any, annotation: Any, at: Key) -> Any:
    """Bridge what TOML cannot write (tuples, numeric keys) and respell choices."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _adapt(value, args[0], at)
    if origin in (Union, UnionType):
        for option in args:
            value = _adapt(value, option, at)
    elif origin is Literal and isinstance(value, str):
        return find_name(value, [arg for arg in args if isinstance(arg, str)]) or value
    elif origin is Literal and value in args and type(value) not in map(type, args):
        # Even in strict mode, pydantic would take true or 1.0 for 1.
        problem = f"must be {' or '.join(map(str, args))}, not {str(value).lower()}."
        raise BadKey(at, both_readings(value) or problem)
    elif origin in (list, tuple) and isinstance(value, list | tuple):
        alike = origin is list or args[-1] is Ellipsis
        return origin(_adapt(item, args[0], at) if alike else item for item in value)
    elif origin is dict and isinstance(value, dict):
        table = whole_number_keys(value, at) if _is_int(args[0]) else value
        return {key: _adapt(item, args[1], (*at, key)) for key, item in table.items()}
    return value


def _is_int(annotation: Any) -> bool:
    return (get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation) is int
