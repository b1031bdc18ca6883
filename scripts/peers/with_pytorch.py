"""Copy, convolution, the FFT filter, the sort and the TV iteration beside eager PyTorch on the same NVIDIA GPU."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, fft
from torch.nn import functional

from cloud import compare_sort
from comparison import Array, Comparison, MissingPeerError, distance, median_ms
from product import Product


def timed(work: Callable[[], Tensor]) -> tuple[float, Array]:
    return median_ms(work, torch.cuda.synchronize), work().cpu().numpy()


def compare_copy(product: Product) -> Comparison:
    size = product.size(2**30, 2**20)
    source = torch.rand(size // 4, device="cuda")
    ms, copied = timed(partial(torch.empty_like(source).copy_, source))
    score = product.run("memory", "copy", size=size)
    apart = distance(copied, source.cpu().numpy())
    return Comparison("copy", "PyTorch `copy_`", "GB/s", score.value, 2e-6 * size / ms, score.limit, apart)


def compare_convolution(product: Product, side: int) -> Comparison:
    """cuDNN tries all its algorithms, may use TF32, and gets the edges padded for nothing."""
    length = product.size(8192, 64)
    image, weights = product.random.random((length, length), np.float32), product.weights(side)
    score, ours = product.convolve(image, weights)
    torch.backends.cudnn.benchmark = True
    plain, kernel = (torch.from_numpy(array).cuda()[None, None] for array in (image, weights))
    padded = functional.pad(plain, (side // 2,) * 4, "replicate")
    ms, theirs = timed(partial(functional.conv2d, padded, kernel))
    zero_padded_ms, _ = timed(partial(functional.conv2d, plain, kernel, padding=side // 2))
    work = f"convolution, {length} x {length}, dense {side}"
    return Comparison(
        work, "cuDNN", "ms", score.ms, min(ms, zero_padded_ms), score.limit, distance(ours, theirs[0, 0]), 1e-3
    )


def compare_fft_filter(product: Product) -> Comparison:
    length = product.size(4096, 64)
    image = product.random.random((length, length), np.float32)
    score, ours = product.measure("fft-filter", "filter", image)
    radial = np.hypot(np.fft.fftfreq(length)[:, None], np.fft.rfftfreq(length))
    # The mask carries the scale, which saves a pass; the amplitude is taken off the clock.
    mask = torch.from_numpy((radial >= 0.125) / image.size).float().cuda()
    pixels = torch.from_numpy(image).cuda()
    ms, theirs = timed(lambda: fft.irfft2(fft.rfft2(pixels).mul_(mask), pixels.shape, norm="forward"))
    work = f"fft-filter, {length} x {length}"
    return Comparison(
        work, "cuFFT `rfft2`, `irfft2`", "ms", score.ms, ms, score.limit, distance(ours, abs(theirs)), 1e-5
    )


def total_variation(kspace: Tensor, sampled: Tensor, damping: Tensor) -> Tensor:
    """Split Bregman with mri-tv's defaults, as docs/mri.md states it; the two gradients are stacked."""
    weight, gamma2 = 10, 0.01
    gain = kspace.numel() ** 0.5 / kspace.norm()
    measured = gain * kspace
    solve = 1 / (weight * sampled + damping + gamma2)
    target, spectrum, image = measured, torch.zeros_like(measured), torch.zeros_like(measured)
    bregman = pull = torch.zeros_like(measured).expand(2, -1, -1)
    for _ in range(5):
        forcing = weight * target
        for _ in range(30):
            source = pull[0].roll(1, 0) + pull[1].roll(1, 1) - pull.sum(0)
            spectrum = solve * (forcing + fft.fft2(source, norm="ortho")).add_(spectrum, alpha=gamma2)
            image = fft.ifft2(spectrum, norm="ortho")
            slope = torch.stack((image.roll(-1, 0), image.roll(-1, 1))) - image + bregman
            bregman = slope / torch.linalg.vector_norm(slope, dim=0).clamp_(min=1)
            pull = slope.sub_(bregman, alpha=2)
        target = target + measured - sampled * spectrum
    return fft.fftshift(image.abs()) / gain


def compare_tv(product: Product, length: int) -> Comparison:
    y, x = np.meshgrid(*[np.linspace(-1, 1, length)] * 2, indexing="ij")
    scene = (np.hypot(x, 1.3 * y) < 0.8) + 0.5 * (np.maximum(abs(x - 0.2), abs(y)) < 0.25)
    sampled = (product.random.random(scene.shape) < 0.15) | (np.hypot(x, y) < 0.05)
    kspace = (sampled * np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(scene + 0.01 * x), norm="ortho"))).astype("c8")
    score, ours = product.measure("mri-tv", "bregman", kspace)
    second_difference = (2 * np.sin(np.pi * np.arange(length) / length)) ** 2
    damping = torch.from_numpy(second_difference[:, None] + second_difference).float().cuda()
    on_device = torch.from_numpy(np.fft.ifftshift(kspace)).cuda()
    ms, theirs = timed(partial(total_variation, on_device, (on_device != 0).float(), damping))
    work = f"mri-tv, {length} x {length}, 150 iterations"
    return Comparison(work, "eager PyTorch", "ms", score.ms, ms, score.limit, distance(ours, theirs), 1e-3)


def sort(codes: Array) -> tuple[float, Array]:
    on_device = torch.from_numpy(codes).cuda()
    return timed(lambda: on_device.sort().values)


def compare(product: Product) -> Iterator[Comparison]:
    if not torch.cuda.is_available() or torch.cuda.get_device_name() != product.device["name"]:
        raise MissingPeerError(f"its first CUDA device is not {product.device['name']}")
    if product.wants("copy"):
        yield compare_copy(product)
    if product.wants("convolution"):
        yield from (compare_convolution(product, side) for side in (3, 7, 15))
    if product.wants("fft-filter"):
        yield compare_fft_filter(product)
    if product.wants("mri-tv"):
        yield from (compare_tv(product, product.size(length, length // 32)) for length in (512, 2048))
    if product.wants("sort"):
        yield compare_sort(product, "PyTorch `sort`, which also gives indices", sort)
