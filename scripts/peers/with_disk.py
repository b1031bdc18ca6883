"""A whole CT scan, file to file, beside merely reading and writing as many bytes."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from blobs import blob_sinogram
from comparison import Comparison, MissingPeerError, distance
from product import Product


def seconds(work: Callable[[], object], output: Path) -> float:
    """The median of three runs, none of which waits for an earlier output to be removed."""
    taken = []
    for _ in range(3):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def read_then_write(source: Path, output: Path, output_bytes: int) -> None:
    block = bytearray(16 << 20)
    with source.open("rb", buffering=0) as reader:
        while reader.readinto(block):
            pass
    with output.open("wb") as writer:
        for start in range(0, output_bytes, len(block)):
            writer.write(memoryview(block)[: output_bytes - start])


def compare(product: Product) -> Iterator[Comparison]:
    if product.device["type"] == "cpu" and not product.small:
        raise MissingPeerError("it is a peer for GPUs; a processor computes far slower than a disk reads")
    if not product.wants("dfi"):
        return
    columns, rows, slices, batch = product.size(2048, 64), product.size(1800, 90), product.size(256, 24), 8
    sinogram = blob_sinogram(product.random, columns, np.arange(rows) * 180 / rows)
    source, output = product.scratch / "scan.npy", product.scratch / "output.npy"
    np.save(source, np.broadcast_to(sinogram, (slices, rows, columns)))

    def process(count: int) -> Path:
        return product.process("dfi", source, ".npy", center=columns // 2, values="attenuation", slices=f"0:{count}")

    first = np.load(process(batch))[0]
    start_up = seconds(lambda: process(batch), output)
    whole = seconds(lambda: process(slices), output)
    apart = distance(np.load(output, mmap_mode="r")[-1], first)
    output_bytes = output.stat().st_size
    copying = seconds(lambda: read_then_write(source, output, output_bytes), output)
    work = f"process dfi, {slices} of {columns} x {rows}, past {start_up:.1f} s of start-up"
    yield Comparison(work, "read, then write", "ms", 1e3 * (whole - start_up), 1e3 * copying, "", apart, 1e-4)
