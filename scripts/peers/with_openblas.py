"""`gemm` beside OpenBLAS, which has all its threads and writes into an array that exists."""

import ctypes
from collections.abc import Iterator
from functools import partial

import numpy as np

from comparison import Comparison, Trial, load_library, median_ms
from matrices import REALS, Matrices
from product import Product

ROW_MAJOR, AS_STORED = 101, 111


def compare(product: Product, blas: ctypes.CDLL, kind: str) -> Comparison:
    gemm, real = (blas.cblas_sgemm, ctypes.c_float) if kind == "fp32" else (blas.cblas_dgemm, ctypes.c_double)
    matrices = Matrices(product, kind)
    size = matrices.size
    score = product.run("gemm", kind, size=size)
    a, b = matrices.a.astype(REALS[kind]), matrices.b.astype(REALS[kind])
    c = np.zeros_like(a)
    operands = (real(1), a.ctypes, size, b.ctypes, size, real(0), c.ctypes, size)
    ms = median_ms(partial(gemm, ROW_MAJOR, AS_STORED, AS_STORED, size, size, size, *operands))
    blas.openblas_get_config.restype = blas.openblas_get_corename.restype = ctypes.c_char_p
    release = " ".join(blas.openblas_get_config().decode().split()[:2])
    return matrices.beside(score, f"{release} for {blas.openblas_get_corename().decode()}", ms, c)


def trials(product: Product) -> Iterator[Trial]:
    product.require_processor()
    blas = load_library("libopenblas.so.0")
    for kind in REALS:
        yield f"gemm {kind}", partial(compare, product, blas, kind)
