"""Command line: python -m earmark_train train|export|split."""

import argparse
import dataclasses
from pathlib import Path

from earmark_train.photos import Photo, read_labels, write_set
from earmark_train.presets import PRESETS


def _photos(args: argparse.Namespace) -> list[Photo]:
    return read_labels(args.labels, args.photos or args.labels.with_suffix(""))


def _train(args: argparse.Namespace) -> None:
    from earmark_train.train import train

    preset = PRESETS[args.preset]
    preset = dataclasses.replace(preset, steps=args.steps or preset.steps)
    photos = [p for p in _photos(args) if not p.held_out and p.domain != args.leave_out]
    train(photos, args.preset, preset, args.checkpoint)


def _export(args: argparse.Namespace) -> None:
    from earmark_train.export import export

    export(args.checkpoint, args.output, args.settings)


def _split(args: argparse.Namespace) -> None:
    photos = _photos(args)
    chosen = [p for p in photos if (p.domain == args.domain if args.domain else p.held_out)]
    write_set(chosen, args.output)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m earmark_train")
    commands = parser.add_subparsers(required=True)
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument("labels", type=Path, help="a GWHD 2021 CSV file")
    data.add_argument("--photos", type=Path, help="its photos (default: the folder of its name)")

    train = commands.add_parser("train", parents=[data], help="train, or go on training")
    train.add_argument("--checkpoint", type=Path, required=True)
    train.add_argument("--preset", choices=PRESETS, default="laptop")
    train.add_argument("--steps", type=int, help="length of the schedule")
    train.add_argument("--leave-out", metavar="DOMAIN", help="a domain not to train on")
    train.set_defaults(run=_train)

    export = commands.add_parser("export", help="write a checkpoint as an Earmark model")
    export.add_argument("checkpoint", type=Path)
    export.add_argument("settings", type=Path, help="JSON with the name, crop and thresholds")
    export.add_argument("-o", "--output", type=Path, required=True)
    export.set_defaults(run=_export)

    split = commands.add_parser("split", parents=[data], help="copy out the held-out photos")
    split.add_argument("--domain", help="copy this domain instead")
    split.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    split.set_defaults(run=_split)

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
