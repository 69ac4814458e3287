"""Named tuples of arrays, passed from kernel to kernel by address.

numba would pass each of their hundreds of words as an argument of its own, which is slow to compile and to run.
A kernel can read the fields of such a tuple and pass it on, but not unpack or index it.
"""

from typing import Any
from zlib import crc32

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_cast, lower_getattr_generic, models, register_model


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"Reference{crc32(self.name.encode())}", ()  # the name in full runs to thousands of letters

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == self.target else None


@register_model(_Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: Any) -> None:
        super().__init__(manager, reference, manager[reference.target].get_value_type().as_pointer())


def as_passed(given: Any) -> Any:
    """The type in which a kernel takes an argument. All integers are alike, or each kind would be compiled for."""
    if isinstance(given, types.Integer):
        return types.int64
    return _Reference(given) if _holds_arrays(given) else types.unliteral(given)


def _holds_arrays(given: Any) -> bool:
    return isinstance(given, types.BaseNamedTuple) and any(
        isinstance(field, types.Array) or _holds_arrays(field) for field in given
    )


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: Any, name: str) -> Any:
        target = reference.target
        return as_passed(target[target.fields.index(name)]) if name in target.fields else None


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, reference: Any, address: Any, name: str) -> Any:
    index = reference.target.fields.index(name)
    field = cgutils.gep_inbounds(builder, address, 0, index)
    return field if _holds_arrays(reference.target[index]) else builder.load(field)


@lower_cast(types.BaseNamedTuple, _Reference)  # type: ignore[untyped-decorator]
def _take_address(context: Any, builder: Any, given: Any, reference: Any, value: Any) -> Any:
    return cgutils.alloca_once_value(builder, value)


def mark_read_only(module: ir.Module, target_data: Any) -> None:
    """Tell LLVM that no store changes these tuples, so that it reads their fields outside loops."""
    for function in module.functions:
        for argument in function.args[2:]:  # after numba's own, for the result and an exception
            target = getattr(argument.type, "pointee", None)
            if isinstance(target, ir.LiteralStructType):
                argument.add_attribute("noalias")
                argument.add_attribute("captures(none)")
                argument.attributes.dereferenceable = target.get_abi_size(target_data)
