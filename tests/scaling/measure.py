#!/usr/bin/python3
"""Prints each reader's processor time and peak memory on a usual file, and on one ten times as large.

Needs GNU time, NumPy, Pillow, tifffile and h5py, and the targets ridgeline and read-whole in build/.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
import tifffile
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/app/stored/format-1"
random = np.random.default_rng(1)


def picture(path, scale):
    pixels = random.integers(0, 16, (1000 * scale, 4000, 3), "u1")
    if path.suffix == ".npy":
        np.save(path, pixels)
    else:
        Image.fromarray(pixels).save(path, compress_level=1)


def scan(path, scale):
    sinograms = np.broadcast_to(random.integers(0, 64, (900, 1024), "u2"), (32 * scale, 900, 1024))
    if path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            data = file.create_dataset(
                "exchange/data", (900, 32 * scale, 1024), "u2", chunks=(1, 32 * scale, 1024), compression=1
            )
            for angle in range(900):
                data[angle] = sinograms[:, angle]
    elif path.suffix == ".tif":
        tifffile.imwrite(path, sinograms)
    else:
        np.save(path, np.array(sinograms, order="F" if "Fortran" in path.name else "C"))


def kspace(path, scale):
    samples = np.ones((8 * scale, 512, 512), "c8")
    if path.suffix == ".npy":
        np.save(path, samples)
    else:
        samples.tofile(path)
        path.with_suffix(".hdr").write_text(f"# Dimensions\n512 512 1 {8 * scale}\n")


def cloud(path, scale):
    points = random.random((100_000, 3), "f4")
    binary = "binary" in path.name
    block = points.tobytes() if binary else "".join(f"{x:.6f} {y:.6f} {z:.6f}\n" for x, y, z in points).encode()
    header = (
        f"ply\nformat {'binary_little_endian' if binary else 'ascii'} 1.0\nelement vertex {1_000_000 * scale}\n"
        "property float x\nproperty float y\nproperty float z\nend_header\n"
    )
    path.write_bytes((header if path.suffix == ".ply" else "").encode() + block * (10 * scale))


def angles(path, scale):
    np.savetxt(path, np.linspace(0, 180, 3600 * scale))


def parboil(path, scale):
    voxels = 2**21 * scale
    path.write_bytes(np.array([2048, voxels], "<i4").tobytes() + np.ones(5 * 2048 + 3 * voxels, "<f4").tobytes())


def results(path, scale):
    copies = range(100 * scale)
    if path.suffix == ".json":
        run = json.loads((STORED / "run.json").read_text())
        run["results"] = [row | {"benchmark": f"b{copy}"} for copy in copies for row in run["results"]]
        path.write_text(json.dumps(run))
    else:
        header, *rows = (line.split(",") for line in (STORED / "run.csv").read_text().splitlines())
        lines = [header] + [row[:8] + [f"b{copy}"] + row[9:] for copy in copies for row in rows]
        path.write_text("".join(",".join(line) + "\n" for line in lines))


FILES = [
    ("image", picture, "4 megapixels, RGB", ["a.png", "a.jpg", "a.ppm", "a.tga", "a.tif", "a.npy"]),
    ("scan", scan, "32 sinograms of 1024 x 900", ["a.tif", "a.npy", "Fortran.npy", "gzip.h5"]),
    ("kspace", kspace, "8 coils of 512 x 512", ["a.npy", "a.cfl"]),
    ("cloud", cloud, "a million points", ["binary.ply", "ASCII.ply", "a.xyz"]),
    ("angles", angles, "3,600 angles", ["a.txt"]),
    ("parboil", parboil, "2^21 voxels", ["a.bin"]),
    ("results", results, "600 rows, compared with themselves", ["a.csv", "a.json"]),
]


def measure(kind, write, name, scale):
    with tempfile.TemporaryDirectory() as folder:
        path, usage = Path(folder, name), Path(folder, "usage")
        write(path, scale)
        command = (
            [ROOT / "build/bin/ridgeline", "compare", path, path]
            if kind == "results"
            else [ROOT / "build/bin/read-whole", kind, path]
        )
        subprocess.run(["time", "-f", "%U %S %M", "-o", usage, *command], stdout=subprocess.DEVNULL, check=True)
        user, system, kib = map(float, usage.read_text().split())
    return f"{user + system:.2f} s, {kib * 1024 / 1e6:,.0f} MB"


if __name__ == "__main__":
    print("| usual file | format | usual | ten times |\n|---|---|---|---|")
    for kind, write, usual, names in FILES:
        for name in names:
            figures = " | ".join(measure(kind, write, name, scale) for scale in (1, 10))
            label = f"{Path(name).suffix} {Path(name).stem}".removesuffix(" a")
            print(f"| {usual if name == names[0] else ''} | {label} | {figures} |", flush=True)
