"""The command line: `python -m lab`."""

import argparse
import os
import sys

from . import images, lifecycle, programs
from .shell import LabError
from .state import NODES, Lab

IMAGES = images.IMAGES | {"operator": images.OPERATOR}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m lab", description="A local Kubernetes lab.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("up", help="start whatever does not run yet")
    commands.add_parser("down", help="end the lab and delete its data")
    load = commands.add_parser("images", help="rebuild and load the images that changed")
    load.add_argument(
        "names", nargs="*", help=f"of {', '.join(IMAGES)}; by default all but the last"
    )
    execute = commands.add_parser("exec", help="run a command in the lab's network")
    execute.add_argument("--node", choices=NODES, help="run it on this node instead")
    execute.add_argument("program")
    execute.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    programs.check_machine()
    lab = Lab.selected()
    match arguments.command:
        case "up":
            lifecycle.up(lab)
            print(f"The lab is up. Use it with:\n  export KUBECONFIG={lab.kubeconfig}")
        case "down":
            lifecycle.down(lab)
        case "images":
            if unknown := set(arguments.names) - set(IMAGES):
                raise LabError(f"No image named {min(unknown)}. Known: {', '.join(IMAGES)}.")
            lab.require_running()
            for name in arguments.names or images.IMAGES:
                images.load(lab, IMAGES[name])
        case "exec":
            argv = [arguments.program, *arguments.arguments]
            argv = lab.inside(argv, arguments.node) if arguments.node else lab.in_network(argv)
            os.execvp(argv[0], argv)


if __name__ == "__main__":
    try:
        main()
    except LabError as error:
        sys.exit(str(error))
