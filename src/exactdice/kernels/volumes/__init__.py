"""Uniform draws that are added and compared: polynomial densities on polytopes."""

from exactdice.kernels.volumes._densities import (
    Density,
    marginal,
    order_statistics,
    product_density,
    restricted,
    uniform_density,
)
from exactdice.kernels.volumes._regions_of_space import Affine, affine
