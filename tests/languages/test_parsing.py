import gc
import time
from concurrent.futures import ThreadPoolExecutor

from judge.syntax.python import parse
from judge.syntax.python.imports import imported_on_loading


def test_threads_parse_at_once_though_a_collection_switches_between_them():
    def switch(*_):
        time.sleep(0.0005)

    def parse_at(depth):
        return parse_at(depth - 1) if depth else parse(b"x = [[1, [2, f(3)]]]\n" * 200)

    gc.callbacks.append(switch)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(parse_at, range(12)))
    finally:
        gc.callbacks.remove(switch)


def test_import_for_a_type_checker_does_not_happen_on_loading():
    source = b"if TYPE_CHECKING:\n import typing\nelse:\n import heapq\nif x:\n import re"
    assert set(imported_on_loading(source)) == {"heapq", "re"}
