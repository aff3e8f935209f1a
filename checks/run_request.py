"""The seed of a command's random runs, and where they are made."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from neurodrift.impl.errors import InputError
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text import values
from neurodrift.model.text.values import NumberLike

_MOST_WORKERS = 1024


@dataclass(frozen=True)
class RunRequest:
    """The options `seed`, `workers` and `cluster`, parsed."""

    seed: int
    workers: int | None  # None for one thread on each core
    cluster: str | None  # the address of a Dask scheduler

    @classmethod
    def parse(
        cls, seed: NumberLike, workers: NumberLike | None = None, cluster: str | None = None
    ) -> Self:
        """Return the request for these options, or raise `InputError` if one is bad."""
        if cluster and workers is not None:
            raise InputError(
                "`workers` does not apply with `cluster`, which has its own. Drop one."
            )
        parsed_seed = values.parse_integer(seed, "`seed`", least=0, most=2**64)
        if workers is None:
            return cls(parsed_seed, None, cluster)
        return cls(
            parsed_seed,
            values.parse_integer(workers, "`workers`", least=1, most=_MOST_WORKERS),
            cluster,
        )

    def runner(self, store_folder: Path | None = None) -> Runner:
        """Return a runner that makes the runs, and keeps them in this folder if one is given."""
        return Runner(self.seed, self.workers, self.cluster, store_folder)
