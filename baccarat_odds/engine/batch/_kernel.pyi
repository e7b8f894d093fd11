from ..arrays import Counts, Floats, Ints

def paths() -> dict[str, int]: ...
def load(
    path: str,
    kinds: int,
    outputs: int,
    slots: int,
    strips: Ints,
    steps: Ints,
    rows: Ints,
    columns: Ints,
    coefficients: Floats,
    /,
) -> object: ...
def extent(counts: Counts, /) -> tuple[int, int] | None: ...
def weigh(plan: object, modulus: float, counts: Counts, results: Floats, /) -> None: ...
