"""Shares work out over threads, processes or a cluster, and stores runs.

A simulation goes to `runner.py`. It takes the runs that are stored already, and has `chunks.py`
share the rest out over threads, or over the Dask cluster of `cluster.py`.

Work in Python, such as checking claims or drawing figures, goes to the processes of `pool.py`.
Each of those runs `worker.py`, and `messages.py` has what the two ends tell each other.
"""
