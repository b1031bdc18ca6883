"""Says how well several runs of one device agree."""

import csv
import io
import json
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

from product import Product

CLOSE = 0.02
REGRESSION_PERCENT = 3


def rows_of(path: Path) -> list[dict[str, Any]]:
    return list(json.loads(path.read_text())["results"])


def name_of(row: dict[str, Any]) -> str:
    return f"{row['benchmark']} {row['case']}"


def scores(path: Path) -> dict[str, float]:
    """Of the cases that are no point of a curve."""
    return {name_of(row): row["value"] for row in rows_of(path) if row["value"] and "@" not in row["case"]}


def regressions(product: Product, files: list[Path]) -> Counter[str]:
    """For each case, in how many ordered pairs of runs `compare` calls it a regression."""
    found: Counter[str] = Counter()
    for base in files if len(files) > 1 else []:
        others = (file for file in files if file != base)
        table = product.call("compare", base, *others, "--smallest-effect", REGRESSION_PERCENT, "--csv", "-")
        found.update(name_of(row) for row in csv.DictReader(io.StringIO(table)) if row["regression"] == "true")
    return found


def print_tally(what: str, distances: dict[str, float | None]) -> None:
    apart = [case for case, distance in distances.items() if distance is None or abs(distance) > CLOSE]
    tally = f"{what} within {CLOSE:.0%} on {len(distances) - len(apart)} of {len(distances)} cases"
    print(f"{tally}; not on {', '.join(apart)}" if apart else tally)


def print_agreement(product: Product, files: list[Path], shown: Path | None) -> int:
    """Returns the number of regressions. A case that one run scored and another did not counts as disagreeing."""
    runs = [scores(file) for file in files]
    window = scores(shown) if shown else {}
    regressed = regressions(product, files)
    spreads: dict[str, float | None] = {}
    offsets: dict[str, float | None] = {}
    print("\n| case | median | most over least | window over median | regressions |\n| --- | --- | --- | --- | --- |")
    for case in dict.fromkeys(case for run in runs for case in run):
        values = [run[case] for run in runs if case in run]
        median = statistics.median(values)
        spread = spreads[case] = max(values) / min(values) - 1 if len(values) == len(runs) else None
        offset = offsets[case] = window[case] / median - 1 if case in window else None
        moved = "a score is missing" if spread is None else f"{spread:.1%}"
        beside = "" if offset is None else f"{offset:+.1%}"
        print(f"| {case} | {median:.5g} | {moved} | {beside} | {regressed[case]} |")
    print()
    if shown:
        print_tally("The window agrees", offsets)
    if len(files) > 1:
        print_tally("The runs agree", spreads)
        on_curves = sum(count for case, count in regressed.items() if "@" in case)
        print(
            f"Regressions in the {len(files) * (len(files) - 1)} ordered pairs of runs: "
            f"{regressed.total() - on_curves}, and {on_curves} on the points of curves"
        )
        if regressed:
            print(f"They are in {', '.join(dict.fromkeys(case.split()[0] for case in regressed))}")
    return regressed.total()
