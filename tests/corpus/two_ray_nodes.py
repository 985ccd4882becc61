"""Run on two Ray nodes, killing a worker and later a node. A program, because Ray reads its environment on import."""

import itertools
import json
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import psutil
import ray
from ray.cluster_utils import Cluster

from inkveil.corpus import Settings, clean_corpus


def ready_workers(without=None):
    """Wait until two have loaded the model and are idle, as they are while the run is held up."""
    for _ in range(600):
        found = []
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                is_idle = process != without and "".join(process.cmdline()).strip() == "ray::Guarded"
                if is_idle and any("onnxruntime" in each.path for each in process.memory_maps()):
                    found.append(process)
        if len(found) == 2:
            return found
        time.sleep(0.3)
    raise TimeoutError


def main():
    cluster = Cluster()
    report, steps, killed = {}, itertools.count(), []

    def advance(_done):
        step = next(steps)
        if step == 5:
            workers = ready_workers()
            report["addresses"] = [node["NodeManagerAddress"] for node in ray.nodes()]
            report["nodes_used"] = len({worker.ppid() for worker in workers})
            killed.append(workers[0])
            workers[0].kill()
        elif step == 60:  # past the chunks that were read ahead, so the dead worker has been missed
            workers = ready_workers(without=killed[0])
            raylet = second.all_processes["raylet"][0].process.pid
            (stranded,) = (worker for worker in workers if worker.ppid() == raylet)
            cluster.remove_node(second, allow_graceful=False)
            # A worker outlives its node by some seconds, in which it could finish the run.
            with suppress(psutil.NoSuchProcess):
                stranded.kill()

    try:
        cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False, no_monitor=True)
        second = cluster.add_node(node_ip_address="127.0.0.1")
        summary = clean_corpus(
            "in",
            "out",
            Settings(tier="fast"),
            workers=2,
            executor="ray",
            ray_address=cluster.address,
            progress=lambda _total: nullcontext(advance),
        )
    finally:
        cluster.shutdown()
    Path("report.json").write_text(json.dumps(report | {"lost": summary.workers_lost}))


if __name__ == "__main__":
    main()
