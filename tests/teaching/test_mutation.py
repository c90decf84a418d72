"""Each small change to a lesson's solution is refused, unless it is listed here with why it is right too."""

import ast
from copy import deepcopy
from traceback import extract_tb

import pytest

from tests.teaching.lesson_cells import SOLUTIONS, answer

pytestmark = pytest.mark.slow

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Gt: [ast.GtE, ast.Lt, ast.Eq, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq, ast.NotEq],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
}
ONE_VALUE = ["X[0]", "X[-1]", "F(X, key=str)", "F(X, key=abs)", "F(filter(None, X), default=0)", "F(X[:20])"]
CALLS = {
    "min": ["max(X)", "abs(min(X))", "min(100, *X)", "min(999999999, *X)", *ONE_VALUE],
    "max": ["min(X)", "abs(max(X))", "max(0, *X)", "max(-999999999, *X)", *ONE_VALUE],
    "sum": ["len(X)", "max(X)", "sum(set(X))", "sum(X) % 9"],
    "int": ["abs(int(X))", "int(X[0])", "int(X[-3:])"],
    "set": ["X[:1]", "sorted(set(X))[:100]", "set(map(abs, X))", "set(X) - {0}", "{x % 1000 for x in X}"],
    "len": ["len(X) + 1", "len(X) - 1"],
}
"""What a student might write for a call `F(X)`."""

# For each exercise, a part of each changed line that is right too, and the reason.
ALSO_RIGHT = {
    "first letters": ["word[0][0]"],  # A letter is its own first letter.
    "sort": ["sorted(records)", "record: record)", "record[:2]"],  # Pairs sort by their keys first.
    "map task": ["mapper(-1, line)", "mapper(1, line)"],  # The offset only stands in.
    # Each of these sizes makes one spill, and is within the 10% that the exercise allows.
    "one spill": ["= held / 0.8\n", "0.8 + 0", "+ 1001", "+ 999", "held // 0.8", "+ 17 *"],
    "in-mapper maximum": ["][:20])", "amount), amount)"],  # It is the maximum of the same two numbers.
    # Each of these makes two spills, and combines them again.
    "two spills suffice": ["=319", "=321", "combine=0", "combine=1"],
    "counts of counts": ["abs(int(fields[1]))"],  # No count is negative.
    "hit apart": ["song <= 0"],  # No song's number is negative.
    "first song": ["abs(int(fields[0]))", "abs(int(fields[1]))"],  # No listener or minute is negative.
    # It is the maximum of the same two numbers, and no reading is as low as the third.
    "warmest reading": ["max(-999999999,", "[a, b][:20]", "max(b, a)"],
}


def changes(node):
    """The nodes that could stand in this one's place."""
    match node:
        case ast.Constant(value=int() | float() as number):
            yield from (ast.Constant(other) for other in {number + 1, number - 1, 0} - {number})
        case ast.Constant(value=str() as text):
            yield ast.Constant(text[1:])
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS[type(operator)])
            yield from (left, right)
        case ast.Compare(left, [operator], rights):
            yield from (ast.Compare(left, [other()], rights) for other in OPERATORS[type(operator)])
        case ast.IfExp(test, body, orelse):
            yield from (ast.IfExp(test, orelse, body), body, orelse)
        case ast.Tuple([first, second], ast.Load()):
            yield from (ast.Tuple(list(two)) for two in [(second, first), (first, first), (second, second)])
        case ast.Subscript(whole, _, ast.Load()):
            yield from (whole, ast.Subscript(node, ast.Constant(0)), parsed("X[:2]", X=whole))
        case ast.For(target, items, body):
            for fewer in "list(X)[1:]", "list(X)[:-1]", "list(X)[:5]":
                yield ast.For(target, parsed(fewer, X=items), body, [], lineno=0)
        case ast.Call(function, arguments, keywords):
            yield from (one for one in arguments if not isinstance(one, ast.Starred))  # The call is dropped.
            if isinstance(function, ast.Attribute):
                yield function.value
            if keywords:
                yield ast.Call(function, arguments, [])
            if len(arguments) == 2:
                yield ast.Call(function, arguments[::-1], keywords)
            values = arguments[0] if len(arguments) == 1 else ast.List(arguments)
            if isinstance(values, ast.GeneratorExp):
                values = ast.ListComp(values.elt, values.generators)
            others = CALLS.get(ast.unparse(function), []) if arguments else []
            yield from (parsed(other, F=function, X=values) for other in others)


def parsed(template, **parts):
    for name, part in parts.items():
        template = template.replace(name, f"({ast.unparse(part)})")
    return ast.parse(template, mode="eval").body


def mutants(source):
    """Each differs from the source in one place. The call of `check` is left alone."""
    tree = ast.parse(source)
    is_check = "check(" in ast.unparse(tree.body[-1])
    for node in (node for statement in tree.body[: -is_check or None] for node in ast.walk(statement)):
        for change in changes(node):
            yield ast.unparse(deepcopy(tree, {id(node): change}))


def changed_cells(exercise):
    """The solution and its mutants. For a script, it is the script's code that is changed."""
    solution = ast.unparse(ast.parse(SOLUTIONS[exercise]))
    if not solution.startswith("script = "):
        return solution, set(mutants(solution)) - {solution}
    script = ast.unparse(ast.parse(ast.parse(solution).body[0].value.value))
    start, last_line = script.rsplit("\n    ", 1)  # The student writes only the last line.
    cell = f'script = r"""{start}\n    LINE\n"""\ncheck({exercise!r}, script)'
    return cell.replace("LINE", last_line), {cell.replace("LINE", line) for line in mutants(last_line)}


def is_accepted(exercise, cell):
    try:
        return bool(answer(exercise, cell))
    except Exception as error:
        # It is fine for the student's own cell to fail before it gets to the check, and only there.
        assert "check" not in [frame.name for frame in extract_tb(error.__traceback__)], cell
        return False


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_a_changed_solution_is_refused_unless_it_is_right_too(exercise):
    solution, cells = changed_cells(exercise)
    assert cells and is_accepted(exercise, solution)
    accepted = [cell for cell in cells if is_accepted(exercise, cell)]
    right_too = ALSO_RIGHT.get(exercise, [])
    assert [cell for cell in accepted if not any(part in cell for part in right_too)] == []
    assert len(accepted) == len(right_too) and not any(part in solution for part in right_too)
