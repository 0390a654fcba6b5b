import pytest


@pytest.fixture
def package(course):
    """`cases` maps a name under data/ to (input, answer), or to the word that both are."""

    def make(settings="", cases=None, files=None):
        course.write("p/problem.yaml", settings)
        course.write("p/.timelimit", "1\n")
        for name, data in (cases or {"secret/1": "ok"}).items():
            for extension, text in zip(
                ("in", "ans"), (data, data) if isinstance(data, str) else data, strict=True
            ):
                course.write(f"p/data/{name}.{extension}", text.encode())
        for name, content in (files or {}).items():
            course.write(f"p/{name}", content)

    return make
