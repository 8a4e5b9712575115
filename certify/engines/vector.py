"""Explicit 64-byte vectors for compiled code, over int8 to int64 and float64.

LLVM splits them into whatever registers the processor has. Integer operators wrap around, as the hardware
does, so callers must bound their values. A scalar operand is cast to the lane type and repeated.
Comparisons give masks, which are vectors of booleans.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

VECTOR_BYTES = 64

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def aligned_empty(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Uninitialised scratch that starts on a cache line, so that no vector straddles two."""
    size = count * np.dtype(dtype).itemsize
    raw = np.empty(size + VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES
    return raw[start : start + size].view(dtype)


class Vector(types.Type):  # type: ignore[misc]
    """The numba type of ``count`` lanes of ``dtype``."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.count))


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    """numba's ``intrinsic``, with a type that lets checked code call the result."""
    return cast(Callable[..., Any], intrinsic(define))


def _like(model: Any) -> Vector:
    return (
        model if isinstance(model, Vector) else Vector(model.dtype, 8 * VECTOR_BYTES // model.dtype.bitwidth)
    )


def shuffled(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    """Emit a constant shuffle; the lanes of ``second`` are numbered after those of ``first``."""
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_INT32, len(picks)), picks))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    if isinstance(given, Vector):
        return value
    blank = ir.Constant(context.get_value_type(vector), None)
    one = builder.insert_element(blank, context.cast(builder, value, given, vector.dtype), _INT32(0))
    return shuffled(builder, one, blank, [0] * vector.count)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    shape = operands[0].type
    lane = (
        f"i{shape.element.width}" if isinstance(shape.element, ir.IntType) else shape.element.intrinsic_name
    )
    prototype = ir.FunctionType(result, [operand.type for operand in operands])
    function = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.v{shape.count}{lane}")
    return builder.call(function, operands)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, vector: Vector) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], index_type, types.intp)
    if config.BOUNDSCHECK:
        for end in (index, builder.add(index, index.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    return builder.bitcast(builder.gep(array.data, [index]), context.get_value_type(vector).as_pointer())


def _contiguous(array: Any) -> bool:
    return isinstance(array, types.Array) and array.layout == "C"


@primitive
def lanes(_: Any, model: Any) -> Any:
    """``lanes(array or vector)``: the number of lanes, a compile-time constant."""
    return types.intp(model), lambda context, *_: context.get_constant(types.intp, _like(model).count)


@primitive
def lane_bits(_: Any, model: Any) -> Any:
    """``lane_bits(array or vector)``: the base-2 logarithm of ``lanes``."""
    bits = _like(model).count.bit_length() - 1
    return types.intp(model), lambda context, *_: context.get_constant(types.intp, bits)


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    stored = Vector(signature.args[0].dtype, signature.return_type.count)
    value = builder.load(_address(context, builder, signature, arguments, stored), align=1)
    return _converted(context, builder, value, stored, signature.return_type)


def _converted(context: Any, builder: Any, value: Any, given: Vector, wanted: Vector) -> Any:
    if given == wanted:
        return value
    if isinstance(given.dtype, types.Float):
        emit = builder.fptosi
    elif isinstance(wanted.dtype, types.Float):
        emit = builder.sitofp
    elif given.dtype.bitwidth > wanted.dtype.bitwidth:
        emit = builder.trunc
    else:
        emit = builder.sext if given.dtype.signed else builder.zext
    return emit(value, context.get_value_type(wanted))


@primitive
def load(_: Any, array: Any, index: Any) -> Any:
    """``load(array, index)``: the vector that starts at a flat index."""
    return (_like(array)(array, index), _load) if _contiguous(array) else None


@primitive
def load_as(_: Any, array: Any, index: Any, model: Any) -> Any:
    """``load_as(array, index, model)``: ``lanes(model)`` cells, cast to the lane type of ``model``."""
    return (_like(model)(array, index, model), _load) if _contiguous(array) else None


@primitive
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """``store(array, index, vector)``: write every lane, cast to the array's type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = Vector(array.dtype, vector.count)
        value = _converted(context, builder, arguments[2], vector, stored)
        builder.store(value, _address(context, builder, signature, arguments, stored), align=1)

    return (types.none(array, index, vector), emit) if _contiguous(array) and array.mutable else None


@primitive
def splat(_: Any, model: Any, scalar: Any) -> Any:
    """``splat(array or vector, scalar)``: the scalar in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(context, builder, arguments[1], scalar, signature.return_type)

    return _like(model)(model, scalar), emit


@primitive
def lane_numbers(_: Any, model: Any) -> Any:
    """``lane_numbers(array or vector)``: the vector 0, 1, 2, ..."""
    vector = _like(model)
    numbers = list(range(vector.count))
    return vector(model), lambda context, *_: ir.Constant(context.get_value_type(vector), numbers)


def _along_axis(pick: Callable[[int, int, int], int]) -> Callable[..., Any]:
    """Emit one constant shuffle for each axis, behind a switch that folds if the axis is a constant."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second, count = arguments[0], arguments[-2], signature.return_type.count
        start, end = builder.block, builder.append_basic_block()
        switch = builder.switch(context.cast(builder, arguments[-1], signature.args[-1], types.int64), end)
        results = [(first, start)]
        for axis in range(count.bit_length() - 1):
            builder.position_at_end(block := builder.append_basic_block())
            switch.add_case(_INT64(axis), block)
            picks = [pick(lane, 1 << axis, count) for lane in range(count)]
            results.append((shuffled(builder, first, second, picks), block))
            builder.branch(end)
        builder.position_at_end(end)
        merged = builder.phi(first.type)
        for result in results:
            merged.add_incoming(*result)
        return merged

    return emit


@primitive
def flip(_: Any, vector: Any, axis: Any) -> Any:
    """``flip(v, axis)``: lane l holds ``v[l ^ 2**axis]``. An axis beyond the lanes gives ``v``."""
    return vector(vector, types.int64), _along_axis(lambda lane, bit, _: lane ^ bit)


@primitive
def upper(_: Any, vector: Any, axis: Any) -> Any:
    """``upper(v, axis)``: lane l holds ``v[l | 2**axis]``. An axis beyond the lanes gives ``v``."""
    return vector(vector, types.int64), _along_axis(lambda lane, bit, _: lane | bit)


@primitive
def lower(_: Any, vector: Any, axis: Any) -> Any:
    """``lower(v, axis)``: lane l holds ``v[l & ~2**axis]``. An axis beyond the lanes gives ``v``."""
    return vector(vector, types.int64), _along_axis(lambda lane, bit, _: lane & ~bit)


@primitive
def blend(_: Any, without: Any, within: Any, axis: Any) -> Any:
    """``blend(a, b, axis)``: ``b`` in the lanes whose number has that bit, ``a`` in the others."""
    emit = _along_axis(lambda lane, bit, count: lane + count if lane & bit else lane)
    return (without(without, within, types.int64), emit) if without == within else None


@primitive
def select(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """``select(mask, a, b)``: ``a`` where the mask is true, else ``b``."""
    if chosen != other:
        return None
    return chosen(mask, chosen, other), lambda _, builder, __, arguments: builder.select(*arguments)


@primitive
def sign_mask(_: Any, vector: Any) -> Any:
    """``sign_mask(v)``: an int64 whose bit l says that integer lane l is negative, or mask lane l true."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        negative = builder.icmp_signed("<", arguments[0], ir.Constant(arguments[0].type, None))
        return builder.zext(builder.bitcast(negative, ir.IntType(vector.count)), _INT64)

    return types.int64(vector), emit


@primitive
def lowest_bit(_: Any, bits: Any) -> Any:
    """``lowest_bit(bits)``: the position of an integer's lowest set bit, or 64."""
    return types.int64(types.int64), lambda _, builder, __, given: builder.cttz(given[0], cgutils.false_bit)


def _reduction(integer: str, floating: str | None = None) -> Callable[..., Any]:
    def reduce(_: Any, vector: Any) -> Any:
        name = floating if isinstance(vector.dtype, types.Float) else integer

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _call(builder, f"vector.reduce.{name}", arguments[0].type.element, arguments[0])

        return name and (vector.dtype(vector), emit)

    return primitive(reduce)


reduce_max, reduce_add = _reduction("smax", "fmax"), _reduction("add")


def _lanewise(integer: Callable[..., Any], floating: Callable[..., Any] | None) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _common(*signature.args)
        pairs = zip(arguments, signature.args, strict=True)
        operands = [_as_vector(context, builder, value, given, vector) for value, given in pairs]
        operation = floating if isinstance(vector.dtype, types.Float) else integer
        if operation is None:
            raise TypeError(f"this operation needs integer lanes, not {vector}")
        return operation(builder, *operands)

    return emit


def _common(left: Any, right: Any) -> Any:
    """The vector type of an operation on two like vectors, or on a vector and a scalar."""
    for vector, other in ((left, right), (right, left)):
        if isinstance(vector, Vector) and (other == vector or isinstance(other, types.Number)):
            return vector
    return None


def _binary(name: str, float_order: str | None = None) -> Callable[..., Any]:
    def extreme(builder: Any, left: Any, right: Any) -> Any:
        return builder.select(builder.fcmp_ordered(float_order, left, right), left, right)

    emit = _lanewise(
        lambda builder, a, b: _call(builder, name, a.type, a, b), extreme if float_order else None
    )

    def binary(_: Any, left: Any, right: Any) -> Any:
        vector = _common(left, right)
        return None if vector is None else (vector(left, right), emit)

    return primitive(binary)


minimum, maximum = _binary("smin", "<"), _binary("smax", ">")
# This reads its lanes as unsigned numbers.
add_saturated_unsigned = _binary("uadd.sat")


def _define_operator(symbols: list[Any], emit: Callable[..., Any], gives_mask: bool = False) -> None:
    def result(left: Any, right: Any) -> Any:
        vector = _common(left, right)
        return Vector(types.boolean, vector.count) if gives_mask and vector is not None else vector

    for symbol in symbols:
        type_callable(symbol)(lambda _: result)
        for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
            lower_builtin(symbol, *operands)(emit)


def _define_operators() -> None:
    build = ir.IRBuilder
    for name, integer, floating in (
        ("add", build.add, build.fadd),
        ("sub", build.sub, build.fsub),
        ("mul", build.mul, build.fmul),
        ("and", build.and_, None),
        ("or", build.or_, None),
        ("xor", build.xor, None),
        ("lshift", build.shl, None),
        ("rshift", build.ashr, None),
    ):
        symbols = [getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")]
        _define_operator(symbols, _lanewise(integer, floating))
    for name, order in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
        emit = _lanewise(
            lambda builder, a, b, order=order: builder.icmp_signed(order, a, b),
            lambda builder, a, b, order=order: builder.fcmp_ordered(order, a, b),
        )
        _define_operator([getattr(operator, name)], emit, gives_mask=True)


_define_operators()
