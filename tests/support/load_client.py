"""Writes numbered rows until it is ended, and prints each number once the server has committed it.

It runs inside the lab's network, so that it reaches the Service as an application would.
"""

import itertools
import os
import sys
import time
from contextlib import suppress

import pymysql


def main(host, first):
    numbers = itertools.count(int(first))
    while True:
        with (
            suppress(pymysql.MySQLError, OSError),
            pymysql.connect(
                host=host,
                user="load",
                password=os.environ["LOAD_PASSWORD"],
                autocommit=True,
                connect_timeout=0.5,
                read_timeout=1.5,
                write_timeout=1.5,
            ) as connection,
        ):
            for number in numbers:
                connection.query(f"INSERT INTO loadtest.numbers VALUES ({number})")
                print(number, time.monotonic(), flush=True)
                time.sleep(0.05)
        time.sleep(0.05)


if __name__ == "__main__":
    main(*sys.argv[1:])
