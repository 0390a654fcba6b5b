from judge.inputs.shrinkers import TextShrinker
from judge.kit.generator import Random


def test_a_tree_shrinks_to_the_vertex_that_matters():
    def text_of(edges):
        return f"{len(edges) + 1}\n".encode() + b"".join(b"%d %d\n" % edge for edge in edges)

    def still_fails(text):
        count, *ends = map(int, text.split() or [0])
        is_tree = len(ends) == 2 * count - 2 and set(ends) == set(range(1, count + 1))
        if fails := is_tree and len(text) < len(found[-1]) and max(map(ends.count, ends)) >= 4:
            found.append(text)
        return fails

    found = [text_of(Random(1).tree(60))]
    TextShrinker(found[0], still_fails, lambda _: ()).run()
    assert found[-1].split()[0] == b"5"
