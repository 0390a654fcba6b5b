"""The hints for gcc's compile errors, and the patterns that match each error to its hint.

Java's hints reuse those that hold for both languages.
"""

from judge.diagnose.hints.language import Rules
from judge.model.diagnosis import Hint

NO_MAIN = Hint(
    "no main function",
    "The program has no function called main, which is where it starts. Add int main(), or "
    "check its spelling.",
)
UNDEFINED = Hint(
    "uses a function that is not defined",
    "The program uses a function, or a variable, that is defined nowhere. Check the spelling of "
    "the name in the message, capitals included, and that its body is in the files handed in.",
)
DEFINED_TWICE = Hint(
    "name defined twice", "One name is declared or defined twice. Remove or rename one of the two."
)
NO_HEADER = Hint(
    "includes a missing header",
    "That header is not there. Check its spelling; hand it in if it is your own; and do without "
    "it if it belongs to one system only, as conio.h and windows.h do.",
)
STRAY = Hint(
    "stray character in the source",
    "That line, or one above it, has a character that cannot stand in code: a full-width sign, a "
    "curly quote, an invisible space, a letter of another alphabet or a lone backslash. Retype it "
    "in plain ASCII.",
)
OPEN_QUOTE = Hint(
    "quote or comment not closed",
    "A string, a character or a comment is opened on that line and not closed.",
)
OPEN_BRACE = Hint(
    "closing brace missing",
    "The file ends inside a block: a } is missing. Indent the code evenly to see which { is open.",
)
SEMICOLON = Hint(
    "semicolon missing",
    "The compiler expected the statement to end here. Look for a missing ; on that line or the "
    "one before, or for a bracket or an operator that is out of place.",
)
BRACKET = Hint(
    "bracket or operator missing",
    "The compiler expected a bracket here. Check that each ( [ { has its partner, and that no "
    "comma or operator is missing between them.",
)
WORD_OPERATOR = Hint("operator written as a word", "C writes `and` as && and `or` as ||.")
NO_DECLARATION = Hint(
    "declaration expected",
    "The compiler expected a declaration here. Look just before it for a } too many, a ; after "
    "a function's head, a comma with no name after it, or a statement outside any function.",
)
DECLARATION = Hint(
    "malformed declaration",
    "A declaration is not well formed there. Look, on that line and the one before, for a "
    "missing ; or comma, a function's head without its ( ), or a misspelt type.",
)
EXPRESSION = Hint(
    "incomplete expression",
    "A value or a statement is missing at the marked place. Look for an operator or a comma with "
    "nothing after it, an empty ( ) or [ ], or an if or a loop with no body.",
)
LONE_ELSE = Hint(
    "else without its if",
    "This else follows no if. Put { } around the statements of the if, and check that no ; "
    "stands right after its condition.",
)
UNDECLARED = Hint(
    "name not declared",
    "That name is not declared where it is used. Check its spelling, declare it earlier and in "
    "a block that encloses this line, or add the #include that it comes from.",
)
UNKNOWN_TYPE = Hint(
    "unknown type",
    "That word is used as a type, and no type has that name here. Check its spelling, and that "
    "its #include or definition comes first.",
)
CONFLICT = Hint(
    "declarations disagree",
    "This name was declared with another type before. Make the two agree; a function that is "
    "called above its definition needs a prototype at the top.",
)
ARGUMENTS = Hint(
    "call does not fit the function",
    "The arguments of that call do not fit the function, in number or in type. Compare the call "
    "with the function's head.",
)
NOT_ASSIGNABLE = Hint(
    "assigns to what cannot change",
    "What is being assigned to, or changed, is not a variable that can take a value. To compare, "
    "write ==; to copy an array, copy its elements.",
)
NOT_AN_ARRAY = Hint(
    "indexes what is not an array",
    "[ ] needs an array or a pointer before it, and a whole number inside it. Check how both "
    "are declared.",
)
NOT_A_FUNCTION = Hint(
    "calls what is not a function",
    "What stands before ( ) is not a function. Look for a variable with a function's name, or "
    "for a missing operator or semicolon.",
)
OPERANDS = Hint(
    "operator does not fit its operands",
    "That operator does not work on values of those types. The message names them.",
)
TYPES = Hint(
    "value of the wrong type",
    "A value there has a different type from the one that is needed. The message names them.",
)
NO_MEMBER = Hint(
    "no such member",
    "That value has no member of that name. Check the spelling, and use -> after a pointer "
    "and . otherwise.",
)
ARRAY_SIZE = Hint(
    "array without a usable size",
    "The size of that array, or its type, is not known here. Give it a constant size; one whose "
    "size is a variable must be local, and cannot have an initialiser.",
)
MISPLACED = Hint(
    "break, continue or case out of place",
    "That statement is not inside a loop or a switch that it could belong to. Check the braces.",
)
DIRECTIVE = Hint(
    "malformed # line",
    "That # line is not well formed. They look like #include <stdio.h> and #define SIZE 100.",
)
OTHER = Hint(
    "other compile error",
    "The compiler could not make sense of that line. Read its first message and look at the "
    "marked place and just before it; later errors often follow from the first.",
    is_symptom=True,
)

RULES: Rules = (
    (r"undefined reference to '(main|WinMain)\b", NO_MAIN),
    (r"undefined reference", UNDEFINED),
    (r"No such file", NO_HEADER),
    # g++ takes a full-width sign for a part of a name.
    (r"^stray |extended character|^'\w*[\uff01-\uff0f\uff1a-\uff20]", STRAY),
    (r"missing terminating . character|unterminated comment", OPEN_QUOTE),
    (r"preprocessing directive|^#|macro names? |#define|unterminated #", DIRECTIVE),
    (r"expected (declaration or statement|'}') at end of input", OPEN_BRACE),
    (r"without a previous 'if'|before 'else'(?<!';' before 'else')", LONE_ELSE),
    (r"^expected .* before '(and|or)'", WORD_OPERATOR),
    (r"^expected '=', |^expected initializer|^two or more data types", DECLARATION),
    (r"^expected (',' or )?';'", SEMICOLON),
    (r"^expected '[][(){}]'", BRACKET),
    (r"^expected (identifier or '\('|unqualified-id|declaration before|constr)", NO_DECLARATION),
    (r"^expected (declaration specifiers|identifier)", DECLARATION),
    (r"^expected (primary-)?(expression|statement)", EXPRESSION),
    (r"undeclared|not (been )?declared|not a member of 'std'|^implicit declaration", UNDECLARED),
    (r"unknown type name|does not name a type", UNKNOWN_TYPE),
    (r"conflicting (types|declaration)|ambiguating|different kind of", CONFLICT),
    (r"redefinition|redeclaration|multiple definition|duplicate case", DEFINED_TWICE),
    (r"too (few|many) arguments|no matching function|type for argument", ARGUMENTS),
    (r"lvalue required as (left|\w+crement)|read-only|with array type", NOT_ASSIGNABLE),
    (r"subscript", NOT_AN_ARRAY),
    (r"is not a function|cannot be used as a function", NOT_A_FUNCTION),
    (r"invalid operands|no match for 'operator|type argument (of|to) unary", OPERANDS),
    (r"incompatible .*type|invalid conversion|(cannot|could not) convert|void value", TYPES),
    (r"no member named|request for member", NO_MEMBER),
    (r"array size missing|storage size|variable-sized|variably modified|size of array", ARRAY_SIZE),
    (r"not within (a )?(loop|switch)", MISPLACED),
    (r"", OTHER),
)
