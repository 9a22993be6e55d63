"""Synthetic recordings, derived from the example flight."""

import bz2
import gzip
import lzma
import random
import tarfile
from pathlib import Path

import pyarrow as pa
from harness import write_file

EXAMPLES_DIRECTORY = Path(__file__).resolve().parents[5] / "examples"
FLIGHT_PATH = EXAMPLES_DIRECTORY / "flight.c10"


def read_packets(packet_count):
    """Returns the first `packet_count` Chapter 10 packets of the example flight."""
    content, length = FLIGHT_PATH.read_bytes(), 0
    for _ in range(packet_count):
        length += int.from_bytes(content[length + 4 : length + 8], "little")
    return content[:length]


def corrupt_packet(content, packet_index):
    """Flips a bit in the body of a packet, so that its checksum fails."""
    corrupt = bytearray(content)
    corrupt[len(read_packets(packet_index)) + 32] ^= 1
    return bytes(corrupt)


VALID = read_packets(40)
CORRUPT = corrupt_packet(VALID, 20)


def write_corrupt_files(directory):
    """Writes every kind of corruption, some of it at seeded offsets."""
    files = {
        "checksum.c10": CORRUPT,
        "checksum.c10.gz": gzip.compress(CORRUPT),
        "checksum.c10.BZ2": bz2.compress(CORRUPT),
        "checksum.c10.xz": lzma.compress(CORRUPT),
        "checksum.c10.zst": pa.compress(CORRUPT, "zstd", asbytes=True),
        "truncated.c10": VALID[:-10],
        "empty.c10": b"",
        "empty.c10.gz": gzip.compress(b""),
        "archive.tar.gz": gzip.compress(tarfile.TarInfo("flight.c10").tobuf()),
        "foreign \N{LATIN SMALL LETTER E WITH ACUTE}.bin": b"no recording at all" * 99,
        "noise.c10": random.Random(0).randbytes(5000),
    }
    for seed in range(8):
        rng, content = random.Random(seed), bytearray(VALID)
        for _ in range(4):
            start = rng.randrange(len(content))
            end = start + rng.choice([0, 1, 3000])
            content[start:end] = rng.randbytes(rng.choice([1, 70]))
        files[f"seed{seed}.c10"] = content
    for name, content in files.items():
        write_file(directory / name, content)
    return str(directory)
