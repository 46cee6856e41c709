"""The training loop: resumable, on a CPU, one GPU, or several under torchrun."""

import os
import time
from pathlib import Path

import torch
from torch import Tensor, distributed, nn
from torch.optim.swa_utils import AveragedModel
from torch.utils.data import DataLoader

from earmark_train.crops import Crops
from earmark_train.optimise import learning_rate, optimisers
from earmark_train.photos import Photo
from earmark_train.presets import Preset
from earmark_train.spikenet.loss import detection_loss
from earmark_train.spikenet.network import SpikeNet

_SAVE_EVERY = 250
_AVERAGE_EVERY = 5
_AVERAGE_DECAY = 0.99


def _join() -> tuple[torch.device, int]:
    """This process's device and rank."""
    gpu = torch.cuda.is_available()
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if gpu else "cpu")
    if "RANK" not in os.environ:
        return device, 0
    distributed.init_process_group("nccl" if gpu else "gloo")
    return device, distributed.get_rank()


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _average(so_far: Tensor, latest: Tensor, count: Tensor | int) -> Tensor:
    """A moving average that forgets quickly at first, so that short runs gain from it too."""
    decay = min(_AVERAGE_DECAY, int(count) / (int(count) + 9))
    return so_far.lerp(latest, 1 - decay) if latest.is_floating_point() else latest


def train(photos: list[Photo], name: str, preset: Preset, checkpoint: Path) -> None:
    """Trains to preset.steps, going on from the checkpoint if there is one."""
    device, rank = _join()
    torch.manual_seed(0)
    network = SpikeNet(preset).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average = AveragedModel(network, avg_fn=_average, use_buffers=True)
    halved = _has_bfloat16(device)
    steppers = optimisers(network, preset, torch.bfloat16 if halved else torch.float32)
    parts = [network, average, *steppers]
    first, taught = 0, {p.digest for p in photos}
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        first, taught = saved["step"], taught | set(saved["taught"])
        for part, state in zip(parts, saved["parts"], strict=True):
            part.load_state_dict(state)

    shared = distributed.is_initialized()
    model = (
        nn.parallel.DistributedDataParallel(network, forward_sync_buffers=False)
        if shared
        else network
    )
    workers = 1 if device.type == "cpu" else min(12, os.cpu_count() or 1)
    crops = Crops(photos, preset, [first, rank])
    batches = DataLoader(crops, batch_size=None, num_workers=workers, prefetch_factor=4)
    losses, started = [], time.monotonic()
    for step, (pixels, targets) in zip(range(first + 1, preset.steps + 1), batches, strict=False):
        with torch.autocast(device.type, torch.bfloat16, enabled=halved):
            found = model(pixels.to(device))
        loss = detection_loss(found, targets.to(device), preset)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 10, foreach=True)
        for stepper in steppers:
            stepper.param_groups[0]["lr"] = learning_rate(preset, step - 1)
            stepper.step()
            stepper.zero_grad()
        if step % _AVERAGE_EVERY == 0 or step == preset.steps:
            average.update_parameters(network)
        losses.append(loss.detach())
        if rank == 0 and (step % _SAVE_EVERY == 0 or step == preset.steps):
            state = {
                "preset": name,
                "step": step,
                "taught": sorted(taught),
                "weights": average.module.state_dict(),
                "parts": [part.state_dict() for part in parts],
            }
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            rate = len(losses) / (time.monotonic() - started)
            mean = torch.stack(losses).mean()
            print(f"step {step}/{preset.steps}  loss {mean:.3f}  {rate:.1f} steps/s", flush=True)
            losses, started = [], time.monotonic()
    if shared:
        distributed.destroy_process_group()
