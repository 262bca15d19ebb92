"""Every sample by name, and `load`, which takes a name, a path or another library's model."""

import os
from pathlib import Path

from bucketscope.engine.errors import InputError, suggestion
from bucketscope.engine.formats.adapters import adapted
from bucketscope.engine.formats.files import read_network
from bucketscope.engine.formats.source import FilePath
from bucketscope.engine.model.network import Network
from bucketscope.sample_networks.generated import GENERATED
from bucketscope.sample_networks.published import PUBLISHED
from bucketscope.sample_networks.sample import Sample
from bucketscope.sample_networks.teaching import TEACHING

SAMPLES: dict[str, Sample] = {**TEACHING, **PUBLISHED, **GENERATED}


def samples() -> dict[str, Sample]:
    """The networks that `load` knows by name, each with its title, description, credit and group.

    >>> samples()["asia"].group
    'Published'
    """
    return dict(SAMPLES)


def load(model: FilePath | Network | object) -> Network:
    """A sample by name, a file, or a model of pgmpy, pyAgrum or pyGMs. A network is returned as it is.

    A sample's name wins over a file of the same name; write `./asia` for the file.

    >>> load("asia").states("smoke")
    ['yes', 'no']
    """
    if isinstance(model, Network):
        return model
    if not isinstance(model, str | os.PathLike):
        return adapted(model)
    if isinstance(model, str):
        if model.lower() in SAMPLES:
            return SAMPLES[model.lower()].build()
        is_bare_word = Path(model).stem == model
        if is_bare_word and not os.path.isfile(model):  # noqa: PTH113 (Path's own raises on an overlong name)
            raise InputError(f"There is no sample or file {model!r}.{suggestion(model, list(SAMPLES))}")
    return read_network(model)
