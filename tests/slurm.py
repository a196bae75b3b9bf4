"""A real two-node Slurm cluster on loopback, run from one folder."""

import contextlib
import getpass
import os
import socket
import subprocess
import time

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
MaxArraySize={most}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
NodeName=one NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1
NodeName=two NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1
PartitionName=all Nodes=one,two Default=YES State=UP
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def wait_until(condition, what):
    deadline = time.monotonic() + 900
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.1)
    return value


@contextlib.contextmanager
def cluster(folder, largest_array):
    """Yields a function that runs a Slurm command, and the variables that clients need."""
    (folder / "state").mkdir(parents=True)
    text = CONFIGURATION.format(folder=folder, ports=free_ports(3), user=getpass.getuser(), most=largest_array)
    (folder / "slurm.conf").write_text(text)
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    variables = {"SLURM_CONF": str(folder / "slurm.conf")}
    environment = {**os.environ, **variables, "PATH": os.environ["PATH"] + ":/usr/sbin"}
    daemons = []

    def ask(*command):
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

    with (folder / "log").open("w") as log:

        def start(*command):
            daemons.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))

        try:
            files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
            start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
            wait_until((folder / "munge.socket").exists, "munged did not start")
            start("slurmctld", "-D")
            for node in ("one", "two"):
                start("slurmd", "-D", "-N", node)
            wait_until(lambda: ask("sinfo", "-h", "-o", "%D %T") == "2 idle\n", "the nodes did not come up")
            yield ask, variables
        finally:
            ask("scancel", "--partition=all")
            for daemon in reversed(daemons):
                daemon.terminate()
                daemon.wait()
