"""The source pod of a restore from a claim: sends the backup to each Job that connects."""

from pathlib import Path

from .channel import accept, listen
from .program import log, run

PORT = 3307
_BACKUP = Path("/backup")


def main() -> None:
    with listen(PORT) as listener:
        while True:
            try:
                with accept(listener).sending() as channel:
                    summary = (_BACKUP / "sst_info").read_text(errors="replace")
                    channel.send_note({"sst_info": summary})
                    with (_BACKUP / "xtrabackup.stream").open("rb") as stream:
                        channel.send_data(stream)
                    channel.send_note({})
                log("Sent the backup")
            except OSError as error:
                log(str(error), "ERROR")


if __name__ == "__main__":
    run(main)
