"""Convolution beside OpenCV's filter2D, which has all its threads and writes into an array that exists."""

from collections.abc import Iterator

import cv2
import numpy as np

from comparison import Comparison, MissingPeerError, distance, median_ms
from product import Product


def compare(product: Product) -> Iterator[Comparison]:
    if product.device["type"] != "cpu":
        raise MissingPeerError("it is a peer for processors; give --device cpu")
    if not product.wants("convolution"):
        return
    length = product.size(2048, 64)
    image, weights = product.random.random((length, length), np.float32), product.weights(7)
    score, ours = product.convolve(image, weights)
    theirs = np.empty_like(image)
    ms = median_ms(lambda: cv2.filter2D(image, -1, weights, theirs, borderType=cv2.BORDER_REPLICATE))
    work = f"convolution, {length} x {length}, dense 7"
    peer = f"OpenCV {cv2.__version__} `filter2D`"
    yield Comparison(work, peer, "ms", score.ms, ms, score.limit, distance(ours, theirs), 1e-5)
