"""Arguments that several operations share, with their bounds."""

from typing import Annotated

from annotated_types import Ge, Le

Seconds = Annotated[float, Ge(0)]
Count = Annotated[int, Ge(0), Le(2**53)]
MaxChars = Annotated[int, Ge(1), Le(100_000_000)]
Limit = Annotated[int, Ge(1), Le(10_000)]
Cols = Annotated[int, Ge(2), Le(1000)]
Rows = Annotated[int, Ge(1), Le(1000)]
