"""The one pool of processes: for a question's queries, for `--jobs` and for the server.

A running query cannot be cancelled, so whatever passes its budget is killed and started anew.
`multiprocessing`, and the pools that are built on it, will not do: they either fork, which an open
store does not survive, or run the user's script again.
"""

from tempqa.common.workers.guarded import Guarded
from tempqa.common.workers.pool import Pool, PoolClosed, in_order
from tempqa.common.workers.worker import Task, WorkerDied

__all__ = ["Guarded", "Pool", "PoolClosed", "Task", "WorkerDied", "in_order"]
