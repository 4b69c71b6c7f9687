"""A backup at rest, on a claim or in an object store, under the names that Percona uses."""

import configparser
import hashlib
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from .object_store import Kind, Store
from .program import ImageError, setting

STREAM = "xtrabackup.stream"
_PART_BYTES = 16 << 20
_PARTS_IN_FLIGHT = 3


@dataclass(frozen=True)
class Summary:
    """The file sst_info. It is written last, so a backup that has one is whole."""

    galera_gtid: str
    # The last transaction in the backup, as domain-server-number.
    binlog_gtid: str
    size: str
    md5: str

    def text(self) -> str:
        lines = (f"{key.replace('_', '-')}={value}\n" for key, value in asdict(self).items())
        return "[sst]\n" + "".join(lines)

    def checksum_line(self) -> str:
        return f"{self.md5}  {STREAM}\n"

    @classmethod
    def parse(cls, content: bytes) -> "Summary":
        parser = configparser.ConfigParser(interpolation=None)
        try:
            parser.read_string(content.decode())
            return cls(**{key.replace("-", "_"): value for key, value in parser["sst"].items()})
        except (configparser.Error, KeyError, TypeError, UnicodeError):
            raise ImageError("sst_info is damaged, or another engine made this backup") from None


class Tally:
    """Counts and hashes the blocks that pass through."""

    def __init__(self) -> None:
        self.size = 0
        self.md5 = hashlib.md5()

    def of(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self.size += len(block)
            self.md5.update(block)
            yield block


def verified(blocks: Iterable[bytes], summary: Summary) -> Iterator[bytes]:
    tally = Tally()
    yield from tally.of(blocks)
    if tally.size != int(summary.size):
        raise ImageError(f"the backup is truncated: it has {tally.size} of {summary.size} bytes")
    if tally.md5.hexdigest() != summary.md5:
        raise ImageError("the backup is damaged: its MD5 sum differs from the recorded one")


class ClaimBackup:
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def remove(self) -> None:
        for name in ("sst_info", "md5sum.txt", STREAM):
            (self.directory / name).unlink(missing_ok=True)

    def write_stream(self, blocks: Iterable[bytes]) -> None:
        self._write(STREAM, blocks)

    def write_summary(self, summary: Summary) -> None:
        self._write("md5sum.txt", [summary.checksum_line().encode()])
        self._write("sst_info", [summary.text().encode()])

    def _write(self, name: str, blocks: Iterable[bytes]) -> None:
        with (self.directory / name).open("wb") as file:
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())


class CloudBackup:
    def __init__(self, kind: Kind, location: str) -> None:
        """`location` is bucket/prefix/name."""
        parent, _, self._name = location.strip("/").rpartition("/")
        if not parent:
            raise ImageError(f"{location!r} names no backup inside a bucket")
        self._store = Store(kind, parent)
        self._summary = f"{self._name}.sst_info/sst_info.{0:020}"

    @classmethod
    def to_restore(cls) -> "CloudBackup":
        if url := os.environ.get("S3_BUCKET_URL"):
            return cls("s3", url)
        return cls("azure", f"{setting('AZURE_CONTAINER_NAME')}/{setting('BACKUP_PATH')}")

    def remove(self) -> None:
        folders = (f"{self._name}.sst_info/", f"{self._name}/")
        for name in self._store.names(self._name):
            if name.startswith(folders) or name == f"{self._name}.md5":
                self._store.delete(name)

    def write_stream(self, blocks: Iterable[bytes]) -> None:
        uploads: deque[Future[None]] = deque()
        with ThreadPoolExecutor(_PARTS_IN_FLIGHT) as pool:
            for number, part in enumerate(_parts(blocks)):
                name = f"{self._name}/{STREAM}.{number:020}"
                uploads.append(pool.submit(self._store.put, name, part))
                if len(uploads) == _PARTS_IN_FLIGHT:
                    uploads.popleft().result()
            for upload in uploads:
                upload.result()

    def write_summary(self, summary: Summary) -> None:
        if self._store.kind == "s3":
            self._store.put(f"{self._name}.md5", summary.checksum_line().encode())
        self._store.put(self._summary, summary.text().encode())

    def read_summary(self) -> Summary:
        if not self._store.names(self._summary):
            raise ImageError(f"the backup {self._name} is missing or unfinished: no sst_info")
        return Summary.parse(self._store.get(self._summary))

    def read_stream(self) -> Iterator[bytes]:
        downloads: deque[Future[bytes]] = deque()
        with ThreadPoolExecutor(_PARTS_IN_FLIGHT) as pool:
            for name in self._store.names(f"{self._name}/{STREAM}."):
                downloads.append(pool.submit(self._store.get, name))
                if len(downloads) == _PARTS_IN_FLIGHT:
                    yield downloads.popleft().result()
            for download in downloads:
                yield download.result()


def _parts(blocks: Iterable[bytes]) -> Iterator[bytes]:
    part = bytearray()
    for block in blocks:
        part += block
        if len(part) >= _PART_BYTES:
            yield bytes(part)
            part.clear()
    if part:
        yield bytes(part)
