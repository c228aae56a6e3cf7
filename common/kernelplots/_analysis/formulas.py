"""A count of work as a function of the shape. Text is parsed as arithmetic, and never run."""

import ast
import inspect
import linecache
import math
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._errors import InputError
from .._model.names import find_name, name_key
from .._model.shape import Shape
from .._wording.text import listing, quote

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "ceil": math.ceil,
    "floor": math.floor,
    "log2": math.log2,
    "sqrt": math.sqrt,
}
_SIZEOF = "sizeof"
_NAMED_DTYPES = {"half": 2, "float": 4, "double": 8, "int": 4, "long": 8, "bool": 1, "tf32": 4}
_MAX_LENGTH = 1000

#: Gives the value of one part of a formula for a shape.
_Term = Callable[[Shape], float]


class Formula(NamedTuple):
    #: `FLOPs` or `bytes`.
    quantity: str
    text: str
    term: _Term

    def at(self, shape: Shape) -> float:
        try:
            value = float(self.term(shape))
        except InputError:
            raise
        except (ArithmeticError, ValueError, TypeError, LookupError, RecursionError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise self._failure(shape, cause) from None
        if not 0 <= value < math.inf or (value == 0 and self.quantity == "bytes"):
            raise self._failure(shape, f"it gives {value:g}")
        return value

    def _failure(self, shape: Shape, cause: str) -> InputError:
        place = listing(f"{dim}={value}" for dim, value in shape.items()) or "the only shape"
        return InputError(
            f"The formula for {self.quantity}, {quote(self.text)}, fails at {place}: {cause}. "
            "Correct it, or leave that case out with --where (where() in Python)."
        )


def formula_of(quantity: str, given: object, dims: Sequence[str]) -> Formula:
    if callable(given):
        return _from_function(quantity, given, dims)
    text = str(given).strip()
    parser = _Parser(quantity, text, dims)
    if len(text) > _MAX_LENGTH:
        raise parser.refusal("it is too long")
    try:
        return Formula(quantity, text, parser.term(ast.parse(text, mode="eval").body))
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError):
        raise parser.refusal("it is not arithmetic") from None


class _Parser(NamedTuple):
    quantity: str
    text: str
    dims: Sequence[str]

    def refusal(self, cause: str) -> InputError:
        return InputError(
            f"The formula for {self.quantity}, {quote(self.text)}, is not understood: {cause}. "
            f"Use numbers, + - * / // % **, {listing([*_FUNCTIONS, _SIZEOF])} and the dimensions: "
            f"{listing(self.dims, 30) or 'none'}."
        )

    def term(self, node: ast.expr) -> _Term:
        """Everything is a float, so that no power can take forever."""
        match node:
            case ast.Constant(value=int() | float() as written):
                constant = float(written)
                return lambda _: constant
            case ast.Name(id=name):
                dim = self.dim(name)
                return lambda shape: float(shape[dim])
            case ast.Call(func=ast.Name(id="sizeof"), args=[ast.Name(id=name)], keywords=[]):
                dtype = self.dim(name)
                return lambda shape: _bytes_of(str(shape[dtype]))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if (
                name in _FUNCTIONS
            ):
                return self._applied(_FUNCTIONS[name], arguments)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return self._applied(_OPERATORS[type(sign)], [left, right])
            case ast.UnaryOp(op=unary, operand=operand) if type(unary) in _OPERATORS:
                return self._applied(_OPERATORS[type(unary)], [operand])
        raise self.refusal(f"{quote(ast.unparse(node))} is not allowed")

    def _applied(self, function: Callable[..., float], nodes: Sequence[ast.expr]) -> _Term:
        terms = [self.term(node) for node in nodes]
        return lambda shape: float(function(*(term(shape) for term in terms)))

    def dim(self, name: str) -> str:
        """`seq_len` also stands for a column called `Seq Len`."""
        alike = [dim for dim in self.dims if name_key(dim) == name_key(name)]
        if dim := find_name(name, self.dims) or next(iter(alike), None):
            return dim
        raise self.refusal(f"there is no dimension {quote(name)}")


def _bytes_of(dtype: str) -> float:
    name = dtype.casefold().removeprefix("torch.")
    if name in _NAMED_DTYPES:
        return _NAMED_DTYPES[name]
    bits = re.fullmatch(
        r"(?:b?float|b?fp?|u?int|[iu]|mxfp|nvfp|complex)(4|8|16|32|64|128)(?:_?e\d.*|_t)?", name
    )
    if not bits:
        raise ValueError(f"the size of {quote(dtype)} is not known")
    return int(bits[1]) / 8


def dtype_named(text: str) -> str | None:
    """One spelling for each, as `fp16` is for `torch.float16`. None for any other text."""
    try:
        _bytes_of(text)
    except ValueError:
        return None
    name = text.casefold().removeprefix("torch.")
    name = {"half": "fp16", "float": "fp32", "double": "fp64"}.get(name, name)
    return re.sub(r"^(float|f)(?=\d)", "fp", name).replace("bfloat", "bf")


def _from_function(quantity: str, function: Callable[..., Any], dims: Sequence[str]) -> Formula:
    """It is called with the dimensions that it names, or with all of them if it takes `**`."""
    parameters = inspect.signature(function).parameters.values()
    parser = _Parser(quantity, _source_of(function), dims)
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters)
    wanted = {
        each.name: parser.dim(each.name)
        for each in parameters
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        and (each.default is each.empty or each.name in dims)
    }

    def term(shape: Shape) -> float:
        named = {name: shape[dim] for name, dim in wanted.items()}
        return float(function(**(shape | named if takes_all else named)))

    return Formula(quantity, parser.text, term)


def _source_of(function: Callable[..., Any]) -> str:
    """The expression that it returns, if that is all that it does. Otherwise its name."""
    name = getattr(function, "__name__", "a function").strip("<>")
    code = getattr(function, "__code__", None)
    if code is None:
        return name
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        return name

    # Several lambdas may share a line. The last operation of this one spans just its own body.
    spans = set(code.co_positions())
    for node in ast.walk(tree):
        match node:
            case (
                ast.Lambda(body=body) | ast.FunctionDef(body=[ast.Return(value=ast.expr() as body)])
            ):
                if (body.lineno, body.end_lineno, body.col_offset, body.end_col_offset) in spans:
                    return ast.unparse(body)
    return f"{name}({', '.join(inspect.signature(function).parameters)})"
