"""Machine instructions that numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t
from numba.extending import intrinsic

from relatedness.core.arrays.kernels import Array, leaf

AHEAD = 16  # how many turns of a loop before its use an item is asked for
_instruction: Any = intrinsic


@_instruction
def load_word(typing_context: Any, address: Any) -> Any:
    """The eight bytes at an address, however it is aligned."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], ir.IntType(64).as_pointer()), align=1)

    return types.uint64(types.uintp), generate


@_instruction
def count_bits(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.uint64(types.uint64), generate


@_instruction
def _prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        read, keep_close, data = int32_t(0), int32_t(3), int32_t(1)
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(arguments[0], voidptr_t), read, keep_close, data])

    return types.void(types.intp), generate


@leaf
def prefetch(values: Array, index: int) -> None:
    """Have `values[index]` on its way into the cache. An index out of bounds does no harm."""
    _prefetch(types.intp(values.ctypes.data) + index * values.itemsize)
