"""Locality-constrained linear coding (equations 5 to 8), solved over each patch's nearest codewords only."""

import numba
import numpy as np

from avkws.kernels import kernel
from avkws.units import Floats, Integers

NEIGHBOURS = 5
LOCALITY_WEIGHT = 0.01  # lambda in equation 5
LOCALITY_DECAY = 0.5  # sigma in equation 6, for patches of about unit length


class LlcCoder:
    def __init__(self, codebooks: Floats, neighbours: int = NEIGHBOURS) -> None:
        """`codebooks` has shape (blocks, codewords, patch size)."""
        self._codebooks = np.ascontiguousarray(codebooks, np.float32)
        self._transposed = np.ascontiguousarray(self._codebooks.transpose(0, 2, 1))
        self._half_squares = (self._codebooks**2).sum(axis=2) / 2
        self._neighbours = min(neighbours, codebooks.shape[1])

    def encode(self, patches: Floats) -> tuple[Integers, Floats]:
        """From (blocks, patches, patch size) to codeword indices and weights, both (blocks, patches, neighbours)."""
        patches = np.ascontiguousarray(patches, np.float32)
        return _encode(patches, self._codebooks, patches @ self._transposed, self._half_squares, self._neighbours)


@numba.njit(cache=True)
def _find_nearest(products: Floats, half_squares: Floats, nearest: Integers, distances: Floats) -> None:
    distances[:] = np.inf
    for codeword in range(len(products)):
        distance = half_squares[codeword] - products[codeword]  # ranks as the Euclidean distance does
        if distance < distances[-1]:
            rank = len(nearest) - 1
            while rank and distance < distances[rank - 1]:
                distances[rank], nearest[rank] = distances[rank - 1], nearest[rank - 1]
                rank -= 1
            distances[rank], nearest[rank] = distance, codeword


@numba.njit(cache=True, fastmath=True)
def _solve_code(offsets: Floats, system: Floats, code: Floats) -> None:
    """Solves (C + lambda diag(d squared)) code = 1. The square is what minimising equation 5 gives."""
    size = len(code)
    for row in range(size):
        for column in range(row, size):
            product = np.float32(0)
            for pixel in range(offsets.shape[1]):
                product += offsets[row, pixel] * offsets[column, pixel]
            system[row, column] = product
        system[row, row] += LOCALITY_WEIGHT * np.exp(2 * np.sqrt(system[row, row]) / LOCALITY_DECAY)
    # The matrix is positive definite, so elimination needs no pivoting. At this size LAPACK is all overhead.
    code[:] = 1
    for pivot in range(size):
        for row in range(pivot + 1, size):
            factor = system[pivot, row] / system[pivot, pivot]
            for column in range(row, size):
                system[row, column] -= factor * system[pivot, column]
            code[row] -= factor * code[pivot]
    for row in range(size - 1, -1, -1):
        for column in range(row + 1, size):
            code[row] -= system[row, column] * code[column]
        code[row] /= system[row, row]
    code /= code.sum()


@kernel("(f4[:, :, ::1], f4[:, :, ::1], f4[:, :, ::1], f4[:, ::1], i8)")
def _encode(
    patches: Floats, codebooks: Floats, products: Floats, half_squares: Floats, neighbours: int
) -> tuple[Integers, Floats]:
    block_count, patch_count, patch_size = patches.shape
    nearest = np.zeros((block_count, patch_count, neighbours), np.int64)
    codes = np.empty((block_count, patch_count, neighbours))
    distances = np.empty(neighbours, np.float32)
    offsets = np.empty((neighbours, patch_size), np.float32)
    system = np.empty((neighbours, neighbours))
    for block in range(block_count):
        for patch in range(patch_count):
            _find_nearest(products[block, patch], half_squares[block], nearest[block, patch], distances)
            for rank in range(neighbours):
                codeword = nearest[block, patch, rank]
                for pixel in range(patch_size):
                    offsets[rank, pixel] = codebooks[block, codeword, pixel] - patches[block, patch, pixel]
            _solve_code(offsets, system, codes[block, patch])
    return nearest, codes
