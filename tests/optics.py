"""OpenCV's camera in NumPy, from its documentation, for tests to hold pictures against."""

import numpy as np


def project(points, lens, pose=None):
    """From the world, or without a pose from the camera's own space, to pixels."""
    points = np.asarray(points, np.float64)
    if pose is not None:
        points = (points - pose[:3, 3]) @ pose[:3, :3]
    x, y = points[..., 0] / points[..., 2], points[..., 1] / points[..., 2]
    square = x * x + y * y
    k = [*lens.distortion, *[0] * 8]
    if lens.model == "fisheye":
        angle = np.arctan(np.sqrt(square))
        gain = np.polyval([*k[3::-1], 1], angle**2) * angle / np.sqrt(np.maximum(square, 1e-300))
        seen = x * gain, y * gain
    else:
        gain = np.polyval([k[4], k[1], k[0], 1], square) / np.polyval([*k[7:4:-1], 1], square)
        seen = (
            x * gain + 2 * k[2] * x * y + k[3] * (square + 2 * x * x),
            y * gain + 2 * k[3] * x * y + k[2] * (square + 2 * y * y),
        )
    return np.stack(seen, -1) * lens.focal_px + lens.center_px


def pixel_grid(size):
    return np.stack(np.meshgrid(np.arange(size[0]), np.arange(size[1])), -1).astype(np.float64)


def rays(lens, size):
    """For each pixel, its point at a depth of 1, by a plain iteration of `project`."""
    pixels = pixel_grid(size)
    points = np.dstack([(pixels - lens.center_px) / lens.focal_px, np.ones(size[::-1])])
    for _ in range(200):
        miss = pixels - project(points, lens)
        if np.abs(miss).max() < 1e-6:
            return points
        points[..., :2] += miss / lens.focal_px
    raise AssertionError("the lens cannot be inverted")


def linear(levels, most=255):
    values = np.asarray(levels) / most
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def marshall_palmer_cover_per_m(rate_mm_h):
    """The cross-sections in a cubic metre of drops of 0.3 to 6 mm that give this rate, with the
    fall speeds of Atlas, Srivastava and Sekhon (1973)."""
    diameter_mm = np.linspace(0.3, 6, 2000)
    shares = np.exp(-4.1 * rate_mm_h**-0.21 * diameter_mm)
    speed_m_s = 9.65 - 10.3 * np.exp(-0.6 * diameter_mm)
    flux_m_s = (shares * np.pi / 6 * (1e-3 * diameter_mm) ** 3 * speed_m_s).sum()
    return rate_mm_h / 3.6e6 / flux_m_s * (shares * np.pi / 4 * (1e-3 * diameter_mm) ** 2).sum()
