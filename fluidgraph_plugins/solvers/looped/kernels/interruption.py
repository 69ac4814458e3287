"""Reading the flag by which another thread ends a kernel's work."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from fluidgraph_core.arrays import Codes


def _read(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flag = context.make_array(signature.args[0])(context, builder, values[0]).data
    value = builder.load_atomic(flag, "monotonic", 1, typ=flag.type.pointee)
    return builder.icmp_unsigned("!=", value, value.type(0))


is_set: Callable[[Codes], bool] = intrinsic(lambda _, flag: (types.boolean(flag), _read))
"""The read is atomic, since the compiler may move a plain one out of its loop."""
