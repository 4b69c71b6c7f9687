"""One run of a container."""

from tests.simulation import shell
from tests.simulation.errors import Unmodelled
from tests.simulation.galera import CLIENT_PORT


class Process:
    is_ready = True
    server = None
    # A script waits before the container's program.
    is_held = False

    def __init__(self, world, box, container):
        self.world, self.box, self.container = world, box, container
        self.started = world.api.now
        self.log = ""
        self.code = None

    def step(self):
        """Go on for a moment. Whether it has anything to do."""
        raise NotImplementedError

    def terminate(self):
        self.exit(143)

    def kill(self):
        self.exit(137)

    def signal(self, arguments):
        raise Unmodelled(f"kill {arguments} in {self.box.name}")

    def exit(self, code, *lines):
        self.say(*lines)
        self.code = code

    def say(self, *lines):
        self.log += "".join(f"{line}\n" for line in lines)

    def mounts(self):
        volumes = self.box.volumes
        found = {path: volumes[name] for name, path in self.container.mounts if name in volumes}
        return found | {"/tmp": self.box.tmp, "/proc": {}}

    def run_script(self, argv):
        """With the container's variables that the script names."""
        env = self.container.env | {"HOSTNAME": self.box.name}
        return self.execute(argv, [item for item in env.items() if item[0] in argv[2]])

    def execute(self, argv, env=()):
        """Runs the real command. It is shown only the mounts and keys that it names."""
        text = " ".join([*argv, *(value for _name, value in env)])
        mounts = {path: files for path, files in self.mounts().items() if path in text}
        for name, path in self.container.mounts:
            if name in self.box.config_maps and path in text:
                mounts[path] = {k: v for k, v in self.box.config_maps[name].items() if k in text}
        listens = "/dev/tcp/" in text and not self.box.cut_off
        listens = listens and any(s.listens_on(CLIENT_PORT) for s in self.world.galera.servers)
        result = shell.run(argv, mounts, env, peer_listens=listens)
        if result.signal:
            self.signal(result.signal)
        return result


class Script(Process):
    """A container whose command is a script of the collection."""

    def step(self):
        result = self.run_script(self.container.command)
        self.log = result.stdout + result.stderr
        if not result.sleeping:
            self.exit(result.code)
        return not result.sleeping
