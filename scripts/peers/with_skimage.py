"""CT beside scikit-image's filtered back-projection, in single precision."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import skimage
from skimage.transform import iradon

from comparison import Array, Comparison, MissingPeerError, distance, median_ms
from product import Product


def blob_sinogram(product: Product, columns: int, degrees: Array) -> Array:
    """Gaussian blobs are smooth, so any two right methods give the same slice."""
    detector, angles = np.arange(columns) - columns // 2, np.radians(degrees)[:, None]
    sinogram = np.zeros((len(degrees), columns), np.float32)
    for x, y in product.random.uniform(-0.2, 0.2, (12, 2)) * columns:
        sinogram += np.exp(-(((detector - x * np.cos(angles) - y * np.sin(angles)) / (0.08 * columns)) ** 2))
    return sinogram


def compare(product: Product) -> Iterator[Comparison]:
    if product.device["type"] != "cpu":
        raise MissingPeerError("it is a peer for processors; give --device cpu")
    if not product.wants("dfi"):
        return
    columns, rows, slices = product.size(1024, 64), product.size(900, 90), 8
    degrees = np.arange(rows) * 180 / rows
    sinogram = blob_sinogram(product, columns, degrees)
    score, ours = product.measure(
        "dfi", "slices", np.stack([sinogram] * slices), center=columns // 2, values="attenuation"
    )
    work = partial(iradon, sinogram.T, degrees)
    ms, theirs = median_ms(work), work()
    # The middle of its even slice is a pixel, and that of ours a corner: each of its pixels lies amid four of ours.
    between = (ours[0, 1:, 1:] + ours[0, 1:, :-1] + ours[0, :-1, 1:] + ours[0, :-1, :-1]) / 4
    inner = (slice(columns // 5, -columns // 5),) * 2
    apart = distance(between[inner], theirs[1:, 1:][inner])
    peer = f"scikit-image {skimage.__version__} `iradon`"
    yield Comparison(f"dfi, {columns} x {rows}, a slice", peer, "ms", 1e3 / score.value, ms, score.limit, apart, 0.01)
