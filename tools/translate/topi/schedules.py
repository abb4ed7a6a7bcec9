"""Schedules in TVM: random runs of its primitives, and its dlight rules."""

import random
from collections.abc import Callable
from typing import Any

import tvm  # type: ignore[import-not-found]
from tvm.s_tir import Schedule, dlight  # type: ignore[import-not-found]

GPU_RULES = [
    "Matmul",
    "GEMV",
    "LowBatchGEMV",
    "Reduction",
    "Transpose",
    "GeneralReduction",
    "RMSNorm",
    "Fallback",
]
# sm_60 has no tensor cores.
GPUS = {
    "cuda": {"kind": "cuda", "arch": "sm_60", "max_shared_memory_per_block": 49152},
    "metal": {"kind": "metal"},
    "adreno": {
        "kind": "opencl",
        "device": "adreno",
        "host": {"kind": "llvm", "mtriple": "arm64-linux-android"},
    },
}
RULES = {
    f"{gpu}_{rule.lower()}": (GPUS[gpu], getattr(dlight.gpu, rule))
    for gpu in GPUS
    for rule in GPU_RULES
    # Only these tell GPUs apart by more than their limits.
    if gpu == "cuda" or rule in ("Matmul", "GEMV", "LowBatchGEMV")
}
RULES["cpu_gemv"] = ({"kind": "llvm"}, dlight.cpu.GEMV)
RULES["cpu_reduction"] = ({"kind": "llvm"}, dlight.cpu.Reduction)


def by_rule(function: Any, name: str) -> Any:
    """The function as a dlight rule schedules it. It raises an exception if the rule does not take it."""
    description, rule = RULES[name]
    with tvm.target.Target(description) as target:
        return rule().apply(function, target, False).mod["main"].with_attr("tirx.is_scheduled", True)


def at_random(function: Any, seed: str, steps: int = 7) -> Any:
    """The function after so many primitives, of those that TVM accepts."""
    dice, schedule, taken = random.Random(seed), Schedule(function), 0
    for _ in range(12 * steps):
        try:
            block = dice.choice(leaves(schedule, schedule.get_sblock("root")))
            dice.choice(primitives(schedule, block, dice, is_late=2 * taken >= steps))()
        except Exception:  # A primitive that does not apply.
            continue
        taken += 1
        if taken == steps:
            break
    return schedule.mod["main"]


def leaves(schedule: Any, block: Any) -> list[Any]:
    return [leaf for child in schedule.get_child_blocks(block) for leaf in leaves(schedule, child) or [child]]


def primitives(s: Any, block: Any, dice: random.Random, is_late: bool) -> list[Callable[[], object]]:
    loops = list(s.get_loops(block))
    position = dice.randrange(len(loops))
    loop, scope = loops[position], dice.choice(["global", "local"])
    shaping: list[Callable[[], object]] = [
        lambda: s.split(loop, [None, dice.choice([2, 3, 4])]),
        lambda: s.split(loop, [dice.choice([2, 3]), None]),
        lambda: s.fuse(loop, loops[position + 1]),
        lambda: s.reorder(*dice.sample(loops, len(loops))),
        lambda: s.compute_inline(block),
        lambda: s.reverse_compute_inline(block),
        lambda: s.compute_at(dice.choice(s.get_producers(block)), loop, dice.random() < 0.5),
        lambda: s.reverse_compute_at(dice.choice(s.get_consumers(block)), loop),
        lambda: s.compute_at(s.cache_read(block, 0, scope), loop),
        lambda: s.reverse_compute_at(s.cache_write(block, 0, scope), loop),
        lambda: s.rfactor(loop, 0),
        lambda: s.decompose_padding(block, loop),
        lambda: s.loop_partition(loop, [2, None]),
        lambda: s.rolling_buffer(block, 0),
    ]
    finishing: list[Callable[[], object]] = [
        lambda: s.parallel(loops[0]),
        lambda: s.vectorize(loops[-1]),
        lambda: s.unroll(loop),
        lambda: s.decompose_reduction(block, loop),
        lambda: s.blockize(loop),
        lambda: s.storage_align(block, 0, -2, 8, 1),
        lambda: s.annotate(loop, "pragma_auto_unroll_max_step", 16),
    ]
    return shaping + 3 * finishing if is_late else shaping
