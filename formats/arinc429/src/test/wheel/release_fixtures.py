"""Writes and restores the files that a released wheel leaves on disk.

To add a release, run this with its wheel installed and `sdk-core/python/tests` on `PYTHONPATH`:

    python release_fixtures.py fixtures/VERSION

A fixture is a stream that committed micro-batch 0 and crashed before it committed micro-batch 1.
"""

import base64
import os
import re
import sys
import tempfile
import zlib
from pathlib import Path

import bowyer_arinc429
from flights import corrupt_packet, read_packets
from harness import create_spark_session, write_file

ROOT_PLACEHOLDER = "/@ROOT@"
#: An offset holds the modification time of each input file.
MODIFIED_SECONDS = 1_700_000_000


def copy_tree(source, target, old_root, new_root):
    """Copies a fixture without checksum files, and replaces `old_root` in its paths."""

    def relocate_offset(match):
        files = zlib.decompress(base64.b64decode(match[0]))
        return base64.b64encode(zlib.compress(files.replace(old_root, new_root)))

    old_root, new_root = str(old_root).encode(), str(new_root).encode()
    for path in source.rglob("*"):
        if path.is_file() and path.suffix != ".crc":
            content = path.read_bytes().replace(old_root, new_root)
            content = re.sub(rb'(?<="files":")[^"]+|(?<="files": ")[^"]+', relocate_offset, content)
            write_dated_file(target / path.relative_to(source), content)


def write_dated_file(path, content):
    os.utime(write_file(path, content), (MODIFIED_SECONDS, MODIFIED_SECONDS))


def run_stream(spark, root, output_directory, **options):
    """Processes all files in `root/in`, with the checkpoint and entries under `root`."""
    options |= {"badRecordsPath": str(root / "bad"), "metricsPath": str(root / "metrics")}
    writer = spark.readStream.load(str(root / "in"), "wheel", **options).writeStream
    query = writer.start(str(output_directory), checkpointLocation=str(root / "checkpoint"))
    try:
        query.processAllAvailable()
    finally:
        query.stop()


def write_fixture(target):
    with tempfile.TemporaryDirectory() as directory:
        root, output_directory = Path(directory, "root"), Path(directory, "out")
        spark = create_spark_session(Path(directory, "warehouse"))
        bowyer_arinc429.register(spark, "wheel")
        corrupt = corrupt_packet(read_packets(12), 11)
        write_dated_file(root / "in/sortie=1/a.c10", corrupt)
        run_stream(spark, root, output_directory)
        write_dated_file(root / "in/sortie=2/b.c10", corrupt)
        write_dated_file(root / "in/sortie=2/c.c10", b"not a recording\n")
        run_stream(spark, root, output_directory)
        spark.stop()
        (root / "checkpoint/commits/1").unlink()
        copy_tree(root, target, root, ROOT_PLACEHOLDER)


if __name__ == "__main__":
    write_fixture(Path(sys.argv[1]))
