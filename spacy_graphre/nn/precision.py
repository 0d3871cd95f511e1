"""The number type that matrix products run in, chosen from the hardware."""

import os
from typing import Literal

import torch

Precision = Literal["auto", "float32", "bfloat16", "int8"]


def resolve(precision: Precision, device: torch.device) -> Precision:
    """Without its instructions a small type is slower, and int8 overflows, so neither is chosen.

    With AMX, rounding to int8 takes longer than it saves.
    """
    gains_from_int8 = cpu_has("avx512_vnni", "avx_vnni") and not has_amx()
    if precision == "int8" and device.type == "cpu" and gains_from_int8:
        return "int8"
    if precision in ("auto", "int8"):
        return "bfloat16" if has_bfloat16(device) else "float32"
    return precision


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and cpu_has("avx512_bf16")


def has_amx() -> bool:
    """Intel's matrix unit, on which bfloat16 multiplies eight times as fast as float32."""
    limit = os.environ.get("ONEDNN_MAX_CPU_ISA", "DEFAULT").upper()
    return cpu_has("amx_bf16") and (limit in ("ALL", "DEFAULT") or "AMX" in limit)


def mixed_precision(precision: Precision, device: torch.device) -> torch.autocast:
    """Weights, gradients and sums stay in float32. int8 cannot train, so it counts as "auto"."""
    reduced = resolve("auto" if precision == "int8" else precision, device) == "bfloat16"
    return torch.autocast(device.type, torch.bfloat16, enabled=reduced)


def cpu_has(*instructions: str) -> bool:
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in instructions)
