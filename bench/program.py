"""Runs Earmark and the peer, and scores both with `earmark score`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = Path(__file__).parents[1] / "bin" / "earmark"
LOW_THRESHOLD = "0.02"
PEER_THRESHOLD = "0.2"  # its best for count error

Figures = dict[str, float]


def earmark(*args: str | Path) -> str:
    return subprocess.run([PROGRAM, *args], check=True, capture_output=True, text=True).stdout


def timed(*args: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one whole Earmark process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [PROGRAM, *args], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak = 0.0
    # Linux gives a child its parent's peak through wait4, so the child's own is read as it runs.
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM"):
                peak = float(line.split()[1]) / 1024
        time.sleep(0.01)
    if process.returncode != 0:
        raise RuntimeError(f"earmark {args} failed")
    return time.perf_counter() - start, peak


def score(truth: Path, found: Path) -> Figures:
    figures: Figures = json.loads(earmark("score", truth, found, "--json"))
    return figures


def measure(folder: Path, truth: Path, out: Path, *flags: str | Path) -> Figures:
    """AP50 from a run at a low threshold, and the rest from one at the default."""
    earmark("detect", folder, "-o", out, *flags, "--threshold", LOW_THRESHOLD)
    ap50 = score(truth, out)["ap50"]
    earmark("detect", folder, "-o", out, *flags)
    return {**score(truth, out), "ap50": ap50}


def run_peer(script: Path, folder: Path, out: Path, threshold: str) -> float:
    """Photos a second, as the peer's own script reports them."""
    settings = {**os.environ, "YOLO_CONFIG_DIR": str(out.parent)}
    command = [sys.executable, str(script), str(folder), str(out), threshold]
    done = subprocess.run(command, check=True, capture_output=True, text=True, env=settings)
    return float(done.stdout.split()[-1])


def measure_peer(script: Path, folder: Path, truth: Path, out: Path) -> Figures:
    run_peer(script, folder, out, LOW_THRESHOLD)
    ap50 = score(truth, out)["ap50"]
    run_peer(script, folder, out, PEER_THRESHOLD)
    return {**score(truth, out), "ap50": ap50}
