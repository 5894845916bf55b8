"""How large a file may be. Whatever these allow is read within 2 GB of memory."""

from olslab.errors import InputError

MOST_BYTES = 50_000_000
MOST = {"lines": 2_000_000, "columns": 5000, "cells": 10_000_000}
MOST["characters_in_one_row"] = 5_000_000
LONGEST_LEVEL = 1000
"""Characters. A level becomes the name of a term, which is shown in many places."""
_ADVICE = "Keep only the rows and columns that you need."


def check_size(size: int, what: str = "The file") -> None:
    if size > MOST_BYTES:
        limit = f"the limit is {MOST_BYTES // 10**6} MB"
        raise InputError(f"{what} is {size / 1e6:.1f} MB, and {limit}. {_ADVICE}")


def check_counts(**counts: int) -> None:
    for what, found in counts.items():
        if found > MOST[what]:
            has = f"{found:,} {what.replace('_', ' ')}"
            raise InputError(f"The file has {has}, and the limit is {MOST[what]:,}. {_ADVICE}")
