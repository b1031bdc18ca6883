"""CT beside scikit-image's filtered back-projection, in single precision."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import skimage
from skimage.transform import iradon

from blobs import blob_sinogram
from comparison import Comparison, MissingPeerError, distance, median_ms
from product import Product


def compare(product: Product) -> Iterator[Comparison]:
    if product.device["type"] != "cpu":
        raise MissingPeerError("it is a peer for processors; give --device cpu")
    if not product.wants("dfi"):
        return
    columns, rows, slices = product.size(1024, 64), product.size(900, 90), 8
    degrees = np.arange(rows) * 180 / rows
    sinogram = blob_sinogram(product.random, columns, degrees)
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
