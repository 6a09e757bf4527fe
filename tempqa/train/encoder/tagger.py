"""Trains and exports the tagger: `python -m tempqa.train.encoder.tagger --help`."""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import torch
from msgspec import Struct

from tempqa.common.errors import InputError
from tempqa.common.files import check_writable, write_text
from tempqa.common.text import fold
from tempqa.encoder.session import FOLDER
from tempqa.train.encoder import tagger_report as report
from tempqa.train.encoder.export import export, exported_weights
from tempqa.train.encoder.fillers import Fillers, store_labels
from tempqa.train.encoder.network import Network
from tempqa.train.encoder.tagger_batches import batches, example_of, inputs_of, loss_of
from tempqa.train.encoder.tagger_report import Labelled
from tempqa.train.encoder.variation import Variation
from tempqa.train.encoder.wordings import Wording, key_of, read_plan, read_wordings
from tempqa.understand.spans.tagger import FILE, INPUTS, OUTPUTS
from tempqa.weights.tagged import record_tagged

_DEFAULT_EPOCHS = 12
_WARM_UP = 0.06  # of the run
_RATE_OF_NEW_WEIGHTS = 1.5e-3
_RATE_OF_LAYER_BELOW = 0.85
_WEIGHT_DECAY = 0.01
_LONGEST_GRADIENT = 5.0


class Options(Struct, frozen=True):
    """The command's help says what each is."""

    plan: Path = Path("training/plan.toml")
    output: Path = FOLDER / FILE
    store: Path | None = None
    epochs: int | None = None
    minutes: float | None = None
    threads: int = 1
    rate: float = 3e-4
    held_out: float = 0.05
    held_out_files: Sequence[str] = ()
    start_from: Path | None = None
    disagreements: Path | None = None
    seed: int = 0


def train_tagger(options: Options, say: Callable[[str], None] = print) -> None:
    for path in (options.output, options.disagreements):
        if path:
            check_writable(path)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    training, held_out = _read(options, say)
    network = _network(options)
    if options.epochs != 0:
        _fit(network, training, held_out, options, say)

    example = inputs_of([training[0][1]])[: len(INPUTS)]
    export(network, example, (INPUTS, OUTPUTS), options.output)
    questions = (wording.tree.question for wording, _ in training)
    record_tagged(questions, options.output, options.start_from)
    say(f"Wrote {options.output}. On what was held out, it gets right:")
    outcomes = report.exported_outcomes(options.output, held_out)
    for line in report.shares_by_file(outcomes):
        say(line)
    if options.disagreements:
        trained = report.exported_outcomes(options.output, training)
        say(f"{'trained on':32}{report.shares(trained)}")
        lines = (
            *report.disagreements(outcomes, "held out"),
            *report.disagreements(trained, "seen"),
        )
        write_text(options.disagreements, "".join(lines))


def _read(options: Options, say: Callable[[str], None]) -> tuple[list[Labelled], list[Labelled]]:
    wordings, left_out = read_wordings(options.plan)
    if unknown := set(options.held_out_files) - {wording.file for wording in wordings}:
        raise InputError(f"The plan has no file named {min(unknown)}.")
    training: list[Labelled] = []
    held_out: list[Labelled] = []
    for wording in wordings:
        if example := example_of(wording.tree):
            (held_out if _is_held_out(wording, options) else training).append((wording, example))
        else:
            left_out["too long, or with two spans in one token"] += 1
    for reason, lines in left_out.items():
        say(f"Left out {lines} lines: {reason}.")
    if not training:
        raise InputError(f"{options.plan} leaves no wordings to train on.")
    say(f"Training on {len(training)} wordings, with {len(held_out)} held out.")
    return training, held_out


def _is_held_out(wording: Wording, options: Options) -> bool:
    """By its words alone, so that neither a copy nor a mended label changes sides."""
    key = key_of(" ".join(fold(wording.tree.question)))
    return (
        wording.file in options.held_out_files or int(key, 16) / 16 ** len(key) < options.held_out
    )


def _network(options: Options) -> Network:
    network = Network()
    if options.start_from:
        if not options.start_from.is_file():
            raise InputError(f"There is no tagger {options.start_from}.")
        weights = exported_weights(options.start_from)
        own = network.state_dict()  # with a new tag, the layer that scores tags starts afresh
        fitting = {name: weights[name] for name in own if weights[name].shape == own[name].shape}
        network.load_state_dict(own | fitting)
    return network


def _fit(
    network: Network,
    training: Sequence[Labelled],
    held_out: Sequence[Labelled],
    options: Options,
    say: Callable[[str], None],
) -> None:
    random = Random(options.seed)
    fillers = Fillers(options.plan.parent / read_plan(options.plan).fillers, random)
    labels = store_labels(options.store) if options.store else []
    variation = Variation([example.tree for _, example in training], fillers, labels, random)
    optimizer = _optimizer(network, options.rate)
    started = time.monotonic()
    for epoch in count():
        epoch_started = time.monotonic()
        varied = [example_of(variation.of(example.tree)) or example for _, example in training]
        steps = batches(varied, random)
        network.train()
        losses, seen = [], 0
        for step, batch in enumerate(steps):
            done = _share_done(options, epoch + (step + 1) / len(steps), started)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * max(
                    0, min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
                )
            loss = loss_of(network, batch)
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT)
            optimizer.step()
            losses.append(loss.item())
            seen += len(batch)
            if done >= 1:
                break
        speed = seen / (time.monotonic() - epoch_started)
        shares = report.shares(report.outcomes(network, held_out))
        say(f"epoch {epoch + 1:2}  {speed:.0f}/s  loss {sum(losses) / len(losses):5.2f}  {shares}")
        if done >= 1:
            return


def _share_done(options: Options, epochs: float, started: float) -> float:
    """By the epochs or by the clock, whichever is further on."""
    by_epochs = epochs / (options.epochs or _DEFAULT_EPOCHS)
    if not options.minutes:
        return by_epochs
    by_clock = (time.monotonic() - started) / (60 * options.minutes)
    return max(by_clock, by_epochs) if options.epochs else by_clock


def _optimizer(network: Network, top_rate: float) -> torch.optim.Optimizer:
    new = [*network.top.parameters(), *network.shapes.parameters()]
    groups: list[dict[str, Any]] = [{"params": new, "peak": _RATE_OF_NEW_WEIGHTS}]
    downwards = [list(layer.parameters()) for layer in reversed(network.layers)]
    downwards.append([network.positions, *network.norm.parameters()])
    for depth, weights in enumerate(downwards):
        groups.append({"params": weights, "peak": top_rate * _RATE_OF_LAYER_BELOW**depth})
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    add = parser.add_argument
    add("--plan", type=Path, help="what to train on (training/plan.toml)")
    add("--output", type=Path, help="the ONNX file to write (the shipped one)")
    add("--store", type=Path, help="a store whose labels replace names")
    add("--epochs", type=int, help=f"({_DEFAULT_EPOCHS}, without --minutes); 0 only exports")
    add("--minutes", type=float, help="fit the schedule to this time; such a run is not repeatable")
    add("--threads", type=int, help="(1); more are far slower unless as many cores are idle")
    add("--rate", type=float, help="the top layer's highest learning rate")
    add("--held-out", type=float, help="the share of the wordings that is not trained on (0.05)")
    add("--held-out-files", nargs="+", metavar="NAME", help="whole files not to train on")
    add("--start-from", type=Path, help="an ONNX file to go on from, such as the shipped one")
    add("--disagreements", type=Path, help="where to list labels that the tagger is sure are wrong")
    add("--seed", type=int)
    try:
        train_tagger(Options(**vars(parser.parse_args())), partial(print, flush=True))
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
