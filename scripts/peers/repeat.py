"""Runs the suite several times, and once from the window, and prints how well each case's score repeats."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from product import Product, add_product_arguments

Rows = list[dict[str, Any]]


def rows_of(path: Path) -> Rows:
    return list(json.loads(path.read_text())["results"])


def scores(rows: Rows, device: str) -> dict[str, float]:
    """Of the cases that are no point of a curve."""
    kept = (row for row in rows if row["device_id"] == device and row["value"] and "@" not in row["case"])
    return {f"{row['benchmark']} {row['case']}": row["value"] for row in kept}


def run_in_window(product: Product, preset: str, count: int) -> Rows:
    """Waits until the window's history holds `count` rows of the device."""
    home = product.scratch / "window"
    environment = {
        "QT_QPA_PLATFORM": "xcb" if "DISPLAY" in os.environ else "offscreen",
        **os.environ,
        "XDG_DATA_HOME": str(home),
        "XDG_CONFIG_HOME": str(home),
    }
    rows: Rows = []
    command = [product.program.with_name("ridgeline-gui"), "--start", preset, "--device", product.device["id"]]
    with subprocess.Popen(command, env=environment) as window:
        try:
            while sum(row["device_id"] == product.device["id"] for row in rows) < count:
                if window.poll() is not None:
                    raise SystemExit(f"the window ended with status {window.returncode}")
                time.sleep(2)
                rows = next(map(rows_of, home.glob("ridgeline/history/*.json")), [])
        finally:
            window.terminate()
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/peers/repeat.py", description=__doc__)
    add_product_arguments(parser)
    parser.add_argument("--runs", type=int, default=5, choices=range(1, 100), metavar="COUNT", help="5 by default")
    parser.add_argument("--preset", default="standard", choices=("quick", "standard", "full"))
    parser.add_argument("--no-window", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        product = Product(options.program, Path(scratch), options.device, "", False)
        files = [product.scratch / f"{number}.json" for number in range(options.runs)]
        for file in files:
            start = time.perf_counter()
            product.call("run", "--preset", options.preset, "--no-history", "--json", file, *product.flags({}))
            print(f"The {options.preset} suite took {time.perf_counter() - start:.0f} s", flush=True)
        runs = [scores(rows_of(file), product.device["id"]) for file in files]
        shown = [] if options.no_window else run_in_window(product, options.preset, len(rows_of(files[0])))
        window = scores(shown, product.device["id"])

        print("\n| case | median | most over least | window over median |\n| --- | --- | --- | --- |")
        for case in runs[0]:
            values = [run[case] for run in runs]
            median = statistics.median(values)
            beside = f"{window[case] / median - 1:+.1%}" if case in window else ""
            print(f"| {case} | {median:.5g} | {max(values) / min(values) - 1:.1%} | {beside} |")
        if len(files) == 1:
            return 0
        command: list[str | Path] = [product.program, "compare", "--fail-on-regression", "3", *files]
        status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
        print(f"\ncompare finds {'a' if status else 'no'} regression from the first run")
        return status


if __name__ == "__main__":
    sys.exit(main())
