"""The hints that explain each of Python's exceptions in plain words."""

from judge.diagnose.hints.language import Rules
from judge.model.diagnosis import Hint

EMPTY = Hint(
    "takes from what is empty",
    "That line takes an item from a collection that is empty. Handle the empty case first.",
)
INDEX = Hint(
    "index out of range",
    "An index on that line is out of range. Indexes run from 0 to len(x) - 1, an empty sequence "
    "has none, and a list gets shorter when items are removed from it.",
)
KEY = Hint(
    "missing key",
    "That key is not in the dict or set. Test with `in` first; a dict also has get(key, default).",
)
LOWER_CASE_CONSTANT = Hint(
    "True, False or None misspelt", "Python writes True, False and None, each with a capital."
)
NAME = Hint(
    "name not defined",
    "That line uses a name that has no value there. Check its spelling, and that it is assigned, "
    "defined or imported first; one function cannot see another's variables.",
)
UNBOUND = Hint(
    "variable read before it is set",
    "That line reads a function's variable before anything was assigned to it. Check its "
    "spelling, and give it a value before any loop or `if` that may be skipped. To change a "
    "variable from outside the function, declare it `global`.",
)
ZERO_DIVISION = Hint("division by zero", "That line divides by zero, with /, // or %.")
NOT_CALLED = Hint(
    "function used without calling it",
    "That line uses a function or method itself where a value is needed. Call it with round "
    "brackets, as in items.pop(0), and check that no variable was meant by that name.",
)
NOT_CALLABLE = Hint(
    "calls what is not a function",
    "What stands before ( ) on that line is not a function. Index with [ ], write * to multiply, "
    "and do not give a variable a function's name, such as list or max.",
)
NOT_ITERABLE = Hint(
    "single value used as a collection",
    "That line needs a collection and got a single value. To count, loop over range(n); to add "
    "one item to a list, use append; a tuple of one item is written (x,).",
)
NOT_INDEXABLE = Hint(
    "indexes what has no items",
    "What stands before [ ] on that line cannot be indexed. Check its type.",
)
INDEX_TYPE = Hint(
    "index is not a whole number",
    "That line needs a whole number, as an index or a count, and got something else. "
    "`for x in items` gives the items and not their positions, and / gives a float where // "
    "does not.",
)
IMMUTABLE = Hint(
    "changes a tuple or a string",
    "Tuples and strings cannot be changed in place. Use a list, or build a new one.",
)
JOINS_TYPES = Hint(
    "joins values of different types",
    "+ joins a list only to a list, a tuple to a tuple and text to text. For one item, write "
    "[x], (x,) or str(x).",
)
OPERANDS = Hint(
    "operator does not fit its operands",
    "That line compares or combines values whose types do not go together.",
)
ARGUMENTS = Hint(
    "call does not fit the function",
    "The arguments of a call on that line do not fit the function. Compare them with its "
    "parameters; some, such as key= and reverse=, must be given by name.",
)
UNHASHABLE = Hint(
    "list used as a key",
    "A list, dict or set cannot be a dict's key or a set's item. Use a tuple.",
)
TYPE = Hint(
    "value of the wrong type",
    "A value on that line has a type that the operation does not take. Print its type() to "
    "stderr just before.",
)
ATTRIBUTE = Hint(
    "no such method or attribute",
    "The value before the dot has no method or attribute of that name. Check the spelling, and "
    "that the value has the type you think.",
)
UNPACKING = Hint(
    "unpacks the wrong number of values",
    "That line unpacks more or fewer values than it has names for.",
)
ABSENT = Hint(
    "looks for an item that is not there",
    "remove() or index() was asked for an item that is not there. It may be gone already, or "
    "be only a part of an item.",
)
NOT_A_NUMBER = Hint(
    "text is not that kind of number",
    "That line converts text that is not such a number: int() takes no letters and no decimal "
    "point. Check what the input has at that place.",
)
DIGIT_LIMIT = Hint(
    "integer with too many digits",
    "Python does not print or read an integer of more than 4,300 digits unless it is told to. "
    "Start the program with `import sys` and `sys.set_int_max_str_digits(0)`.",
)
VALUE = Hint(
    "value that a function cannot take",
    "A function on that line refused the value that it was given. Check what it can get.",
)
ASSERTION = Hint("failed assert", "The condition of an assert was false, which stops the program.")
IMPORT = Hint("imports a missing name", "That module has no such name. Check its spelling.")
OVERFLOW = Hint(
    "number too large",
    "A number on that line is too large for a float or a size. Whole numbers have no limit if "
    "you keep to //, * and ** on ints.",
)
EXHAUSTED = Hint(
    "asks for one item too many", "next() was called with nothing left, as at the input's end."
)
RESIZED = Hint(
    "changes a collection while looping over it",
    "A dict, set or deque was changed during a loop over it. Loop over a copy: list(items).",
)
OTHER = Hint(
    "uncaught exception",
    "That line raised an exception, and no `except` took it. The traceback's last line says why.",
)

_FUNCTION = "'(builtin_function_or_method|function|method)'"
RULES: Rules = (
    (r"^(IndexError|KeyError): .*(from (an )?empty|is empty)|^ValueError: m(ax|in).*empty", EMPTY),
    (r"^IndexError", INDEX),
    (r"^KeyError", KEY),
    (r"^NameError: name '(true|false|none|null|TRUE|FALSE)'", LOWER_CASE_CONSTANT),
    (r"^NameError", NAME),
    (r"^UnboundLocalError", UNBOUND),
    (r"^ZeroDivisionError", ZERO_DIVISION),
    (rf"^(Type|Attribute)Error: .*{_FUNCTION}", NOT_CALLED),
    (r"^TypeError: .* is not callable", NOT_CALLABLE),
    (r"^TypeError: .*'(int|float|bool)'.* (not iterable|has no len)", NOT_ITERABLE),
    (r"^TypeError: .* is not subscriptable", NOT_INDEXABLE),
    (r"^TypeError: .*(indices must be|interpreted as an integer)", INDEX_TYPE),
    (r"^TypeError: '(tuple|str)' object does(n't| not) support item", IMMUTABLE),
    (r"^AttributeError: '(tuple|str)' .* '(append|remove|pop|sort|insert|extend)'", IMMUTABLE),
    (r"^TypeError: can only concatenate", JOINS_TYPES),
    (r"^TypeError: .*(operand type|not supported between|can't multiply)", OPERANDS),
    (r"^TypeError: .*(takes|missing|expected|keyword|multiple values).* argument", ARGUMENTS),
    (r"^TypeError: .*unhashable", UNHASHABLE),
    (r"^TypeError", TYPE),
    (r"^AttributeError", ATTRIBUTE),
    (r"^ValueError: .* values to unpack", UNPACKING),
    (r"^ValueError: .*(not in (list|tuple|deque)|substring not found)", ABSENT),
    (r"^ValueError: (invalid literal for int|could not convert string)", NOT_A_NUMBER),
    (r"^ValueError: Exceeds the limit .* integer string conversion", DIGIT_LIMIT),
    (r"^ValueError", VALUE),
    (r"^AssertionError", ASSERTION),
    (r"^ImportError: cannot import name", IMPORT),
    (r"^OverflowError", OVERFLOW),
    (r"^StopIteration", EXHAUSTED),
    (r"^RuntimeError: .* during iteration", RESIZED),
    (r"", OTHER),
)
"""The patterns are matched against the last line of a traceback."""
