"""Decodes Chapter 10 files. Usage: standalone_decoder.py wheel|wheel-threads|pychapter10

For each path on standard input it prints the word count, the sum of the words, and the sum of their
relative time counters. One process serves all runs, so that its startup is not timed.
"""

import importlib
import sys
from collections.abc import Callable
from functools import partial

import cbitstruct  # noqa: F401 - pychapter10 is faster with it, and does not warn if it is missing
import numpy as np
from chapter10 import C10
from chapter10.arinc429 import ARINC429F0


def decode_with_wheel(path: str, use_threads: bool) -> tuple[int, int, int]:
    """Builds every column."""
    word_count = word_sum = rtc_sum = 0
    for batch in importlib.import_module("bowyer_arinc429").read(path, use_threads=use_threads):
        word_count += batch.num_rows
        word_sum += int(np.add.reduce(batch["word"].to_numpy()))
        rtc_sum += int(np.add.reduce(batch["rtc"].to_numpy()))
    return word_count, word_sum, rtc_sum


def decode_with_pychapter10(path: str) -> tuple[int, int, int]:
    """Parses each word's header, but does not decode its fields or its timestamp."""
    word_count = word_sum = rtc_sum = 0
    with open(path, "rb") as file:
        for packet in C10(file):
            if isinstance(packet, ARINC429F0):
                rtc = packet.rtc
                for message in packet:
                    rtc += message.gap_time
                    word_count += 1
                    word_sum += int.from_bytes(message.data, "little")
                    rtc_sum += rtc
    return word_count, word_sum, rtc_sum


if __name__ == "__main__":
    decoders: dict[str, Callable[[str], tuple[int, int, int]]] = {
        "wheel": partial(decode_with_wheel, use_threads=False),
        "wheel-threads": partial(decode_with_wheel, use_threads=True),
        "pychapter10": decode_with_pychapter10,
    }
    decode = decoders[sys.argv[1]]
    for line in sys.stdin:
        print(*decode(line.rstrip("\n")), flush=True)
