"""These need the `dask` extra, and are left out unless they are named: `pytest tests/evaluation/cluster`."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from distributed import LocalCluster

import past_env

from manual import examples
from support import ODD

RUN = {"family": ["rule-migration", "opaque-routine", "waiver"], "seeds": 4, "interventions": True}


@pytest.fixture
def cluster():
    with LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        yield cluster


def test_a_cluster_that_loses_a_worker_gives_the_same_run(cluster, tmp_path):
    def kill_a_worker(done, total):
        if done == 5:
            os.kill(victim, signal.SIGKILL)

    victim, address = cluster.workers[0].pid, cluster.scheduler_address
    there = past_env.bench("append-only", scheduler=address, progress=kill_a_worker, out=tmp_path / "a", **RUN)
    assert there == past_env.bench("append-only", out=tmp_path / "b", **RUN)
    assert (tmp_path / "a/report.html").read_bytes() == (tmp_path / "b/report.html").read_bytes()
    assert victim not in [worker.pid for worker in cluster.workers.values()]


def test_the_command_runs_an_isolated_agent_from_a_file(cluster, tmp_path):
    ((_, *arguments),) = examples("cluster", {"$address": cluster.scheduler_address})
    options = ["--agent", f"{ODD}:Homebody", "--family", "preference", "--seeds", "1", "--isolate", "--json"]
    printed = subprocess.check_output([sys.executable, "-m", "past_env", *arguments, *options], cwd=tmp_path)
    assert json.loads(printed) == past_env.bench(f"{ODD}:Homebody", family="preference", seeds=1)


def test_a_mistake_on_a_worker_is_raised_here(cluster):
    with pytest.raises(ValueError, match="needs a method act"):
        past_env.bench(lambda context: None, scheduler=cluster.scheduler_address, **RUN)


def test_a_run_that_loses_its_scheduler_ends_and_can_be_resumed(cluster, tmp_path):
    def stop(done, total):
        if done == 5:
            cluster.close()

    assert past_env.bench(scheduler=cluster.scheduler_address, progress=stop, out=tmp_path, **RUN)["unscored"] > 0
    assert past_env.bench(out=tmp_path, **RUN) == past_env.bench(**RUN)


def test_an_address_where_nothing_listens_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="No Dask scheduler answers"):
            past_env.bench(scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}", **RUN)
