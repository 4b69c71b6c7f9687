"""Pipes the host names in a Service's SRV records to a script whenever they change."""

import argparse
import signal
import subprocess
import sys
import time

import dns.exception
import dns.resolver

POLL_SECONDS = 1


def look_up(name: str) -> list[str]:
    try:
        answer = dns.resolver.resolve(name, "SRV", search=True)
    except dns.exception.DNSException:
        return []
    return sorted({record.target.to_text(omit_final_dot=True) for record in answer})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-on-change", required=True)
    parser.add_argument("-service", required=True)
    parser.add_argument("-protocol", default="")
    options = parser.parse_args()
    # SIGUSR1 is the image's stop signal.
    for stop in (signal.SIGTERM, signal.SIGUSR1):
        signal.signal(stop, lambda *_: sys.exit())

    # Kubernetes leaves "$(PEER_LIST_SRV_PROTOCOL)" as it is when that variable is unset.
    protocol = options.protocol.lower()
    name = (
        f"_mysql._{protocol}.{options.service}" if protocol in ("tcp", "udp") else options.service
    )
    known: list[str] = []
    while True:
        if (peers := look_up(name)) and peers != known:
            print("Peers:", *peers, flush=True)
            lines = "".join(f"{peer}\n" for peer in peers)
            if subprocess.run([options.on_change], input=lines, text=True).returncode:
                sys.exit(f"ERROR: {options.on_change} failed")
            known = peers
        time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    main()
