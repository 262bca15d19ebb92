"""Networks that load by name, and generators for families of them."""

from bucketscope.sample_networks.catalogue import SAMPLES, load, samples
from bucketscope.sample_networks.ising import grid, rbm
from bucketscope.sample_networks.linkage import pedigree
from bucketscope.sample_networks.sample import Sample

__all__ = ["SAMPLES", "Sample", "grid", "load", "pedigree", "rbm", "samples"]
