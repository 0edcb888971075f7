"""A few numbers side by side, which a kernel works on at once in the processor's vector registers.

Numba vectorises only long and simple loops, and ours are as short as a word. So `load` gives a
kernel a value that holds several numbers. It takes the usual operators, with other lanes or with a
number on its right, and a comparison gives lanes of bool. LLVM picks the instructions, so the same
code serves every processor. Nothing here checks an index, and nothing runs outside a kernel.
"""

import operator
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_CACHE_LINE = 64
_FEATURES = os.environ.get("NUMBA_CPU_FEATURES", codegen.get_host_cpu_features())
# The float32s of two registers: four such sums keep the processor busy, and more would not fit.
PAIR = 32 if "+avx512f" in _FEATURES else 16


class Lanes(types.Type):
    """Numba's type for `count` numbers of one `dtype`."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"{count} lanes of {dtype}")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        item = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(item, lanes.count))


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no load of a whole line reads two."""
    room = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: array.nbytes].view(array.dtype)
    copy[:] = array.ravel()
    return copy.reshape(array.shape)


def _instruction(typed: Callable[..., Any]) -> Any:
    """`typed` is given the arguments' types, and returns the signature and what writes its code."""
    return intrinsic(prefer_literal=True)(typed)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


def _spread(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    first = context.cast(builder, value, given, lanes.dtype)
    whole = builder.insert_element(context.get_constant_null(lanes), first, ir.IntType(32)(0))
    return builder.shuffle_vector(whole, whole, ir.VectorType(ir.IntType(32), lanes.count)(None))


@_instruction
def load(_typing: Any, array: Any, _item: Any, count: Any) -> Any:
    """A constant count of a contiguous array's items, from this one on, as if it were flat."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, arguments, kind), align=1)

    if array.layout != "C" or not isinstance(count, types.IntegerLiteral):
        return None
    return Lanes(array.dtype, count.literal_value)(array, types.intp, count), generate


@_instruction
def store(_typing: Any, array: Any, _item: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=1)

    if array.layout != "C" or array.dtype != lanes.dtype:
        return None
    return types.void(array, types.intp, lanes), generate


@_instruction
def prefetch(_typing: Any, array: Any, _item: Any) -> Any:
    """Start to bring a contiguous array's item into the cache. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # To read, to keep, as data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(call, [address, *flags])

    return types.void(array, types.intp), generate


@_instruction
def filled(_typing: Any, value: Any, count: Any) -> Any:
    """One number in a constant count of lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(context, builder, arguments[0], value, signature.return_type)

    if not isinstance(count, types.IntegerLiteral):
        return None
    return Lanes(value, count.literal_value)(value, count), generate


@_instruction
def floats(_typing: Any, lanes: Any) -> Any:
    """Signed numbers as float32, or bools as 0 and 1."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convert = builder.uitofp if lanes.dtype == types.boolean else builder.sitofp
        return convert(arguments[0], context.get_value_type(signature.return_type))

    return Lanes(types.float32, lanes.count)(lanes), generate


@_instruction
def sqrt(_typing: Any, lanes: Any) -> Any:
    """The root of each float32."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kind, name = arguments[0].type, f"llvm.sqrt.v{lanes.count}f32"
        call = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
        return builder.call(call, arguments)

    return lanes(lanes), generate


@_instruction
def total(_typing: Any, lanes: Any) -> Any:
    """The sum of the float32s, which are a power of two in number."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        sums, places = arguments[0], ir.VectorType(ir.IntType(32), lanes.count)
        for bit in range(lanes.count.bit_length() - 1):
            partners = places([lane ^ 1 << bit for lane in range(lanes.count)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, places.element(0))

    return lanes.dtype(lanes), generate


@_instruction
def first_true(_typing: Any, lanes: Any) -> Any:
    """The place of the first true lane, or the count of lanes if there is none."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], ir.IntType(lanes.count))
        return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(lanes), generate


def maximum(lanes: Any, other: Any) -> Any:
    """The larger float in each lane."""
    raise NotImplementedError("Only a kernel can call this.")


def _define(function: Any, write: Callable[[Any, Any, Any], Any], compares: bool = False) -> None:
    def result(left: Any, right: Any) -> Lanes | None:
        if not isinstance(left, Lanes) or not (right == left or isinstance(right, types.Number)):
            return None
        return Lanes(types.boolean, left.count) if compares else left

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        right = _spread(context, builder, arguments[1], signature.args[1], signature.args[0])
        return write(builder, arguments[0], right)

    type_callable(function)(lambda _typing: result)
    lower_builtin(function, Lanes, types.Any)(generate)


def _compare(sign: str) -> Callable[[Any, Any, Any], Any]:
    def write(builder: Any, left: Any, right: Any) -> Any:
        is_float = isinstance(left.type.element, ir.FloatType)
        return (builder.fcmp_ordered if is_float else builder.icmp_signed)(sign, left, right)

    return write


# Arithmetic is for floats. "contract" lets a product and a sum be one instruction.
_define(operator.add, lambda builder, *both: builder.fadd(*both, flags=["contract"]))
_define(operator.sub, lambda builder, *both: builder.fsub(*both, flags=["contract"]))
_define(operator.mul, lambda builder, *both: builder.fmul(*both, flags=["contract"]))
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(maximum, lambda builder, *both: builder.select(builder.fcmp_ordered(">", *both), *both))
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.rshift, ir.IRBuilder.lshr)
_define(operator.eq, _compare("=="), compares=True)
_define(operator.ne, _compare("!="), compares=True)
_define(operator.gt, _compare(">"), compares=True)
