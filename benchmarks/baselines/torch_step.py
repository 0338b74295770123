"""The flight of `gauge`'s drops as one would write it for torch.compile: `ombro bench torch`.

It is tuned as far as torch lets: a tensor for each component, changed in place, in one fused
kernel. It does less than Ombro, for a drop that lands just starts again at the top, and there is
no geometry, no gauge and no water budget.

It takes one JSON argument, and prints one JSON object.
"""

import json
import sys
import time
from collections.abc import Callable

import torch

GRAVITY_M_S2 = 9.80665
DT_S = 0.01
HEIGHT_M = 8.0
WIND_M_S = (2.0, 0.0, 0.5)
SETTLING_STEPS = 400


def step(
    place: list[torch.Tensor], velocity: list[torch.Tensor], fall: torch.Tensor, wind: torch.Tensor
) -> None:
    """Quadratic drag that balances weight at `fall`, taken implicitly as Ombro takes it."""
    slip = [velocity[axis] - wind[axis] for axis in range(3)]
    speed = torch.sqrt(slip[0] * slip[0] + slip[1] * slip[1] + slip[2] * slip[2])
    slowing = 1 / (1 + GRAVITY_M_S2 * DT_S * speed / (fall * fall))
    slip[1] = slip[1] - GRAVITY_M_S2 * DT_S
    for axis in range(3):
        new = wind[axis] + slip[axis] * slowing
        moved = place[axis] + DT_S / 2 * (velocity[axis] + new)
        place[axis].copy_(torch.where(moved < 0, moved + HEIGHT_M, moved) if axis == 1 else moved)
        velocity[axis].copy_(new)


def time_on_gpu(work: Callable[[], None], repeats: int) -> list[float]:
    """Steps are queued ahead, so that Python's own time is not counted."""
    marks = [torch.cuda.Event(enable_timing=True) for _ in range(repeats + 1)]
    for mark in marks:
        work()
        mark.record()
    torch.cuda.synchronize()
    return [1e-3 * marks[i].elapsed_time(marks[i + 1]) for i in range(repeats)]


def time_on_cpu(work: Callable[[], None], repeats: int) -> list[float]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return times


def main() -> None:
    request = json.loads(sys.argv[1])
    is_gpu, count = request["gpu"] >= 0, request["drops"]
    if is_gpu:
        torch.cuda.set_device(request["gpu"])
        torch.set_default_device("cuda")
    elif request["threads"] > 0:
        torch.set_num_threads(request["threads"])
    torch.manual_seed(1)
    # Marshall and Palmer's sizes at 25 mm/h, and the fall speeds of Atlas et al. (1973).
    diameter_mm = (0.3 + torch.empty(count).exponential_(4.1 * 25**-0.21)).clamp_(max=6)
    fall = 9.65 - 10.3 * torch.exp(-0.6 * diameter_mm)
    del diameter_mm
    place = [HEIGHT_M * torch.rand(count) for _ in range(3)]
    velocity = [torch.zeros(count) for _ in range(3)]
    wind = torch.tensor(WIND_M_S)
    compiled = torch.compile(step, fullgraph=True, dynamic=False)

    def work() -> None:
        compiled(place, velocity, fall, wind)

    for _ in range(SETTLING_STEPS):
        work()
    answer = {
        "version": torch.__version__,
        "speed_error": (velocity[1] / fall + 1).abs().mean().item(),
        "steps_s": (time_on_gpu if is_gpu else time_on_cpu)(work, request["repeats"]),
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
