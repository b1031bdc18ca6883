"""Times the workloads that transform over sizes with the factors 2, 3, 5 and 7, to find a size that is out of line."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from product import Product, add_product_arguments
from table import print_heading, print_row

Size = tuple[int, int]

MOST = 1.5
COLUMNS = ("work", "size", "transforms", "ns a pixel", "over its best neighbour", "verdict")
CASES = {"fft-filter": "filter", "mri-tv": "bregman", "mri-sense": "fista", "dfi": "slices"}
MRI_SIZES = "256,280,320,360,384,448,512,560,640,720,768"
SIZES = {
    "fft-filter": "1920x1080,1792,2048,2560x2160,3000,4000x3000,4096,4480",
    "mri-tv": MRI_SIZES,
    "mri-sense": MRI_SIZES,
    "dfi": "1024,1280,1536,1792,2048,2304,2560,3072",
}


def sizes(text: str) -> list[Size]:
    """SIDE or WIDTHxHEIGHT, with commas between; they come out by area."""
    found = set()
    for word in text.split(","):
        width, _, height = word.partition("x")
        found.add((int(width), int(height or width)))
    return sorted(found, key=lambda size: (size[0] * size[1], size))


def measure(product: Product, benchmark: str, size: Size) -> tuple[float, str]:
    """The nanoseconds for a pixel, in one iteration for MRI, and the transforms that `fft=auto` came to."""
    width, height = size
    settings: dict[str, object] = {"width": width, "height": height} if benchmark == "fft-filter" else {"size": width}
    if benchmark == "dfi":
        settings["projections"] = max(2, width * 1800 // 2048)  # so that the samples grow as the pixels do
    row = product.row(benchmark, CASES[benchmark], None, settings)
    pixels_a_second = product.score_of(row).value * (1e6 if benchmark == "fft-filter" else width * height)
    return 1e9 / pixels_a_second, row["params"]["fft"]


def over_best_neighbour(costs: list[float]) -> Iterator[float | None]:
    """Each cost over the lesser of those before and after it."""
    for index, cost in enumerate(costs):
        neighbours = costs[max(index - 1, 0) : index] + costs[index + 1 : index + 2]
        yield cost / min(neighbours) if neighbours else None


def sweep(product: Product, benchmark: str, wanted: list[Size]) -> bool:
    """Prints the benchmark's rows, and says whether every size ran and kept within the limit."""
    measured = {}
    for width, height in wanted:
        try:
            measured[f"{width} x {height}"] = measure(product, benchmark, (width, height))
        except SystemExit as cause:
            print(cause, file=sys.stderr)
            print_row((benchmark, f"{width} x {height}", "", "", "", "FAILED"))
    ratios = list(over_best_neighbour([cost for cost, _ in measured.values()]))
    for (size, (cost, transforms)), ratio in zip(measured.items(), ratios, strict=True):
        judged = ("", "") if ratio is None else (f"{ratio:.2f}", "ok" if ratio <= MOST else f"OVER {MOST}")
        print_row((benchmark, size, transforms, f"{cost:.3g}", *judged))
    return len(measured) == len(wanted) and all(ratio is None or ratio <= MOST for ratio in ratios)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/peers/sweep.py", description=__doc__)
    parser.add_argument("benchmarks", nargs="*", metavar="BENCHMARK", help=f"{', '.join(CASES)}; all by default")
    add_product_arguments(parser)
    parser.add_argument("--sizes", type=sizes, metavar="LIST", help="as in 320,384,512; fft-filter also takes 640x480")
    parser.add_argument("--quick", action="store_true", help="sample as the quick preset does")
    options = parser.parse_args()
    options.benchmarks = options.benchmarks or list(CASES)
    if unknown := set(options.benchmarks) - set(CASES):
        parser.error(f"no sweep for {', '.join(sorted(unknown))}")
    if options.benchmarks != ["fft-filter"] and any(width != height for width, height in options.sizes or []):
        parser.error("only fft-filter takes sizes that are not square")
    return options


def main() -> int:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        product = Product(options.program, Path(scratch), options.device, "", options.quick)
        print(f"{product.device['name']}, driver {product.device['driver']}\n")
        print_heading(COLUMNS)
        passed = [sweep(product, name, options.sizes or sizes(SIZES[name])) for name in options.benchmarks]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
