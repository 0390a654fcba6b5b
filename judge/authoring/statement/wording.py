"""What judge adds to a statement: labels in English or Chinese, rules, and a table of groups."""

from msgspec import Struct

from judge.model.problem import Problem
from judge.report.as_json import points


class StatementWording(Struct, frozen=True):
    """The labels and sentences of one language. The defaults are English."""

    sample: str = "Sample"
    samples: str = "Samples"
    input: str = "Input"
    output: str = "Output"
    judge_says: str = "You read"
    you_say: str = "You write"
    whole_file: str = "This is only the start of {}."
    time: str = "Time limit"
    memory: str = "Memory limit"
    output_limit: str = "Output limit"
    compared: str = "Compared by"
    tolerance: str = "Tolerance"
    interactive: str = (
        "This problem is interactive. Flush the output after each line that you write."
    )
    driver: str = "Its driver.py runs as the program, and imports your file."
    compiled_driver: str = "Your code is built with {}, which holds main and calls your functions."
    prompts: str = "The prompts of Python's input() are ignored."
    forbidden: str = "Forbidden: {}."
    groups: str = "Test groups"
    group: str = "Group"
    cases: str = "Cases"
    points: str = "Points"
    requires: str = "Requires"


_CHINESE = StatementWording(
    sample="样例",
    samples="样例",
    input="输入",
    output="输出",
    judge_says="你的程序读入",
    you_say="你的程序输出",
    whole_file="这里只显示 {} 的开头。",
    time="时间限制",
    memory="内存限制",
    output_limit="输出限制",
    compared="比较方式",
    tolerance="允许误差",
    interactive="这是一道交互题。每输出一行后请刷新输出缓冲区。",
    driver="实际运行的程序是本题的 driver.py，它会导入你的文件。",
    compiled_driver="你的代码会与 {} 一起编译，由其中的 main 调用你的函数。",
    prompts="Python 中 input() 的提示语不计入输出。",
    forbidden="禁止使用：{}。",
    groups="测试组",
    group="组",
    cases="测试点数",
    points="分值",
    requires="依赖",
)


def wording_in(language: str) -> StatementWording:
    return _CHINESE if language.lower().startswith("zh") else StatementWording()


class GroupRow(Struct, frozen=True):
    """One row of the table of test groups that follows a statement."""

    name: str
    cases: int
    points: float | None
    requires: str
    is_hidden: bool


def group_rows(problem: Problem) -> list[GroupRow]:
    rows = []
    for group in problem.groups:
        requires = ", ".join(group.requires)
        rows.append(GroupRow(group.name, len(group.cases), points(group.points), requires, False))
    for hidden in problem.hidden_groups:
        requires = ", ".join(hidden.requires)
        rows.append(GroupRow(hidden.name, hidden.cases, points(hidden.points), requires, True))
    return rows


def rules_of(problem: Problem, wording: StatementWording) -> list[str]:
    """Return a sentence for each setting that changes how a solution must be written."""
    compiled = " / ".join(driver.name for driver in problem.compiled_drivers)
    rules = (
        (problem.interactive, wording.interactive),
        (problem.driver, wording.driver),
        (compiled, wording.compiled_driver.format(compiled)),
        (problem.ignores_prompts, wording.prompts),
        (problem.forbidden, wording.forbidden.format(", ".join(problem.forbidden))),
    )
    return [rule for holds, rule in rules if holds]
