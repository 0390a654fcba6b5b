from judge.kit.validator import Input

with Input() as given:
    rows, columns = given.integers(R=(1, 5000), C=(1, 5000))
    (count,) = given.integers(N=(3, 5000))
    seen = set()
    for _ in range(count):
        plant = tuple(given.integers(row=(1, rows), column=(1, columns)))
        given.require(plant not in seen, f"the plant {plant} comes twice")
        seen.add(plant)
