"""Background jobs: rows claimed under a lease, so that a lost or repeated message changes nothing."""

from evalsite.workspace.jobs.heartbeats import sign_off, sweep, worker_running
from evalsite.workspace.jobs.leases import LeaseLostError, finishing
from evalsite.workspace.jobs.running import Handler, drain, finish, handler, second_core
from evalsite.workspace.jobs.waiting import Stage, cancel, enqueue, ready, wake, workers_wanted

__all__ = [
    "Handler",
    "LeaseLostError",
    "Stage",
    "cancel",
    "drain",
    "enqueue",
    "finish",
    "finishing",
    "handler",
    "ready",
    "second_core",
    "sign_off",
    "sweep",
    "wake",
    "worker_running",
    "workers_wanted",
]
