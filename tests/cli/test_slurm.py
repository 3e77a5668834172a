"""Studies on a real Slurm of one node, which each test starts for itself on loopback."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

CONFIG = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
MaxArraySize=3
NodeName={host} NodeAddr={address} CPUs=2
PartitionName=urgent Nodes=ALL PriorityTier=2 Default=YES
PartitionName=spare Nodes=ALL PriorityTier=1
"""

# One sample takes a few seconds, and the others a moment.
STUDY = """
potential = "zhou2004"
samples = 4
[composition]
Cu = [40, 60]
Zr = "balance"
[size]
atoms = 200
[quench]
melt_time_ps = 8
cooling_rate_K_per_s = { log = [2e12, 1e16] }
relax_time_ps = 1
[test]
temperature_K = 100
settle_time_ps = 1
strain_rate_per_s = 5e10
"""


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def wait_for(condition, seconds=90, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)
    return value


def queue_is_empty():
    return not slurm("squeue", "--noheader")


def node_is_idle():
    return "idle\n" in subprocess.run(["sinfo", "-ho%t"], capture_output=True, text=True).stdout


@pytest.fixture
def cluster(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("SLURM_", "SBATCH_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
    if not all(map(shutil.which, ["munged", "slurmctld", "slurmd", "sbatch"])):
        pytest.skip("Slurm is not installed")

    # The daemons listen on the address of the host's name. Where that is not loopback, they get a
    # name of their own.
    host, prefix = socket.gethostname().split(".")[0], []
    address = None
    with suppress(OSError):
        address = socket.gethostbyname(socket.gethostname())
    if not str(address).startswith("127."):
        host, address = "localhost", "127.0.0.1"
        prefix = ["unshare", "--uts", "sh", "-c", 'hostname localhost && exec "$@"', "sh"]
        if subprocess.run([*prefix, "true"], capture_output=True).returncode != 0:
            pytest.skip("Slurm cannot be kept to loopback: the host's name has another address")

    with ExitStack() as cleanup:
        # Not under tmp_path, which may be too long for a socket's name.
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        with socket.create_server((address, 0)) as a, socket.create_server((address, 0)) as b:
            ports = [a.getsockname()[1], b.getsockname()[1]]
        config = CONFIG.format(
            host=host, address=address, ports=ports, user=getpass.getuser(), folder=folder
        )
        (folder / "slurm.conf").write_text(config)
        monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))

        def start(*command):
            daemon = subprocess.Popen([*prefix, *command])
            cleanup.callback(daemon.wait, 30)
            cleanup.callback(daemon.terminate)

        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ["key", "pid", "seed"]]
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists)
        start("slurmctld", "-D", "-i")
        start("slurmd", "-D")
        wait_for(node_is_idle, pause=0.2)
        cleanup.callback(wait_for, queue_is_empty, pause=0.2)
        cleanup.callback(slurm, "scancel", "--me")
        yield


def freeze_first_job(program, sample):
    """Stops the job in mid-sample, so that it outlasts any limit without using the CPU."""

    def process():
        for path in Path("/proc").glob("[0-9]*/fd/*"):
            with suppress(OSError):
                if path.readlink() == sample.resolve() / "quench" / ".lock":
                    return int(path.parts[2])
        return None

    pid = wait_for(process)
    assert Path(f"/proc/{pid}/exe").resolve() == program.path
    os.kill(pid, signal.SIGSTOP)
    return pid


def saved(sample):
    return json.loads((sample / "quench" / "run.json").read_text())["fraction_done"]


def test_a_study_survives_preemption_and_the_time_limit(program, cluster):
    Path("study.toml").write_text(STUDY)
    planned = program.table("study", "run", "study.toml", "--dry-run")
    longest = planned["sample"][planned["atom_steps"].idxmax()]
    sample = Path(f"cluster/samples/{longest:04}")
    # With so rare a checkpoint, any progress that is saved was saved on a signal.
    submit = "study run study.toml --output cluster --slurm --partition spare --account glass"
    submit = f"{submit} --time-limit 1 --max-jobs 1 --checkpoint-seconds 1000".split()
    job = program.table(*submit).iloc[0]
    freeze_first_job(program, sample)
    assert (job["samples"], job["jobs"]) == (4, 3)

    first = f"{job['job_id']}_0"
    described = slurm("scontrol", "show", "job", first).split()
    for setting in [
        "Partition=spare",
        "Account=glass",
        "TimeLimit=00:01:00",
        "ArrayTaskThrottle=1",
    ]:
        assert setting in described
    assert "2 pending, 1 running" in program.run("study", "status", "cluster").stderr
    assert program.table("study", "status", "cluster").loc[0, "running"] == 1
    assert f"scancel {job['job_id']}" in program.refused(*submit)

    slurm("sbatch", "--exclusive", "--output=/dev/null", "--wrap=true")
    log = Path(f"cluster/slurm/{first}.log")
    wait_for(lambda: "interrupted" in log.read_text())
    assert "PREEMPTION" in log.read_text()
    after_preemption = saved(sample)
    assert after_preemption > 0

    pid = freeze_first_job(program, sample)
    wait_for(lambda: "time limit is near" in log.read_text(), pause=0.2)
    os.kill(pid, signal.SIGCONT)
    wait_for(lambda: log.read_text().count("interrupted") == 2)
    assert after_preemption < saved(sample)

    program.table("study", "run", "study.toml", "--output", "here", "--threads", 1)
    wait_for(queue_is_empty, pause=0.2)
    assert "JobState=COMPLETED" in slurm("scontrol", "show", "job", first).split()
    assert program.table("study", "status", "cluster").loc[0, "done"] == 4
    assert Path("cluster/samples.csv").read_text() == Path("here/samples.csv").read_text()


def test_users_text_stays_text_and_slurms_refusal_is_passed_on(program, cluster):
    Path("study.toml").write_text(STUDY.replace("{ log = [2e12, 1e16] }", "1e15"))
    folder = "it's $(touch made) `touch made`; 100%j\n#SBATCH --hold"
    submit = ["study", "run", "study.toml", "--output", folder, "--slurm"]
    assert "invalid partition" in program.refused(*submit, "--partition", "x; touch made").lower()

    job = program.table(*submit, "--only", "2,3", "--sbatch=--comment=a $b").iloc[0]
    assert "Comment=a $b" in slurm("scontrol", "show", "job", str(job["job_id"]))
    wait_for(queue_is_empty, pause=0.2)
    statuses = program.table("study", "status", folder, "--table", "samples")["status"]
    assert list(statuses) == ["pending", "done", "done", "pending"]
    assert len(list(Path(folder).glob("slurm/*.log"))) == 2
    assert not list(Path().rglob("made"))


def test_from_python_the_jobs_run_the_program_that_came_with_the_package(program, cluster):
    glassforge = pytest.importorskip("glassforge")
    Path("study.toml").write_text(STUDY.replace("{ log = [2e12, 1e16] }", "1e15"))
    job = glassforge.study_run("study.toml", output="out", only=[1], slurm=True, time_limit=5)
    assert list(job["samples"]) == [1]
    assert f"{program.path} study run " in Path("out/slurm/job.sh").read_text()
    wait_for(queue_is_empty, pause=0.2)
    assert list(glassforge.study_status("out")["done"]) == [1]


def test_without_slurm_the_message_says_so(program, monkeypatch):
    Path("study.toml").write_text(STUDY.replace("{ log = [2e12, 1e16] }", "1e15"))
    monkeypatch.setenv("PATH", "/nowhere")
    run = ["study", "run", "study.toml", "--output", "out"]
    assert "is not on the PATH" in program.refused(*run, "--slurm")
    assert "--partition needs --slurm" in program.refused(*run, "--partition", "long")
    assert "H:MM:SS" in program.refused(*run, "--slurm", "--time-limit", "2 hours")
