"""Raw peaks beside clpeak, which gets the best of its vector widths and routes."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator

from comparison import Comparison, MissingPeerError
from product import Product

VECTORS = r"(?:float|double|int)\d*"
ROUTES = r"enqueue[^:]*"  # in either direction
WORK = (
    ("fp32", "--compute-sp", VECTORS, "flops", "fp32", "GFLOP/s"),
    ("fp64", "--compute-dp", VECTORS, "flops", "fp64", "GFLOP/s"),
    ("int32", "--compute-integer", VECTORS, "flops", "int32", "GIOP/s"),
    ("read", "--global-bandwidth", VECTORS, "memory", "read", "GB/s"),
    ("pinned upload", "--transfer-bandwidth", ROUTES, "transfer", "upload-pinned", "GB/s"),
    ("pinned download", "--transfer-bandwidth", ROUTES, "transfer", "download-pinned", "GB/s"),
)


def compare(product: Product) -> Iterator[Comparison]:
    if not shutil.which("clpeak"):
        raise MissingPeerError("clpeak is not on the PATH")
    device = product.device
    # As for Ridgeline's workers, the loader sees this one driver.
    environment = os.environ | {"OCL_ICD_VENDORS": device["library"], "OCL_ICD_FILENAMES": device["library"]}
    place = ["-p", str(device["platform_index"]), "-d", str(device["device_index"])]
    printed: dict[str, str] = {}
    # Where the device shares the host's memory, clpeak's maps copy nothing, and transfers are left out.
    for work, flag, label, benchmark, case, unit in WORK:
        if not product.wants(work) or (benchmark == "transfer" and device["shares_host_memory"]):
            continue
        if flag not in printed:
            done = subprocess.run(
                ["clpeak", *place, flag], env=environment, capture_output=True, text=True, check=False
            )
            printed[flag] = done.stdout
        if device["name"] not in printed[flag]:
            raise MissingPeerError(f"clpeak does not see {device['name']}")
        if figures := re.findall(rf"^\s*{label}\s*:\s*([\d.]+)\s*$", printed[flag], re.MULTILINE):
            score = product.run(benchmark, case)
            yield Comparison(work, "clpeak", unit, score.value, max(map(float, figures)), score.limit, None)
