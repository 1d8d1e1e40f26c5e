"""The network's weights, from the file that Stockfish 15.1's `export_net` writes."""

import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from eval import network_entries
from eval.build import NETWORK_BUILD
from eval.network.layout import (
    FIRST_OUTPUTS,
    GROUP,
    INPUTS,
    SECOND_INPUTS,
    SECOND_OUTPUTS,
    STACKS,
    WIDTH,
    Network,
    NetworkState,
    Stack,
)
from plywood_base.errors import InputError, quoted
from plywood_base.jit.records import address_of_record, allocate, erase, view

HEADER = struct.Struct("<III")  # The version, a hash of the layout, and the length of a description.
VERSION, LAYOUT_HASH = 0x7AF32F20, 0x1C102EF2
OLDER_VERSION, NEWER_VERSION = 0x7AF32F16, 0x6A448AFA
HASH_BYTES = 4
STORED_STACK = np.dtype(
    [
        ("hash", "<u4"),
        ("first_biases", "<i4", FIRST_OUTPUTS),
        ("first_weights", "i1", (FIRST_OUTPUTS, WIDTH)),
        ("second_biases", "<i4", SECOND_OUTPUTS),
        ("second_weights", "i1", (SECOND_OUTPUTS, SECOND_INPUTS)),
        ("third_bias", "<i4"),
        ("third_weights", "i1", SECOND_OUTPUTS),
    ]
)
BODY_BYTES = HASH_BYTES + 2 * WIDTH * (1 + INPUTS.size) + 4 * INPUTS.size * STACKS + STACKS * STORED_STACK.itemsize
HOW_TO_GET_ONE = "only Stockfish 15.1's is read, which its command `export_net FILE` writes"


def _skip_header(file: BinaryIO, size: int) -> None:
    version, layout, length = HEADER.unpack(file.read(HEADER.size).ljust(HEADER.size, b"\0"))
    if version == NEWER_VERSION:
        raise InputError(f"a network of a newer Stockfish; {HOW_TO_GET_ONE}")
    if version not in (VERSION, OLDER_VERSION):
        raise InputError(f"not a Stockfish network; {HOW_TO_GET_ONE}")
    if (version, layout) != (VERSION, LAYOUT_HASH):
        raise InputError(f"a network of another Stockfish version; {HOW_TO_GET_ONE}")
    whole = HEADER.size + length + BODY_BYTES
    if size != whole:
        fault = "cut off, or compressed" if size < whole else "too long"
        raise InputError(f"{fault}: it has {size:,} bytes, not {whole:,}; {HOW_TO_GET_ONE}")
    file.seek(HEADER.size + length + HASH_BYTES)


def _by_groups(weights: NDArray[Any]) -> NDArray[Any]:
    return weights.reshape(len(weights), -1, GROUP).transpose(1, 0, 2).ravel()


def _fill_stack(stack: Stack, stored: Any) -> None:
    # The file has 15 squares and 15 plain values side by side. In memory each 15 start a vector of 16.
    used = FIRST_OUTPUTS - 1
    second = np.zeros((SECOND_OUTPUTS, 2, FIRST_OUTPUTS), np.int8)
    second[:, :, :used] = stored["second_weights"][:, : 2 * used].reshape(SECOND_OUTPUTS, 2, used)
    view(stack.first_weights)[:] = _by_groups(stored["first_weights"])
    view(stack.second_weights)[:] = _by_groups(second)
    view(stack.first_biases)[:] = stored["first_biases"]
    view(stack.second_biases)[:] = stored["second_biases"]
    view(stack.third_weights)[:] = stored["third_weights"]
    stack.third_bias = stored["third_bias"]


def _read_network(source: str | Path) -> Network:
    try:
        path = Path(source).expanduser()
        if not path.is_file():
            raise InputError("not a file" if path.exists() else "no such file")
        with path.open("rb") as file:
            _skip_header(file, path.stat().st_size)
            network = allocate(Network)
            for table in (network.biases, network.weights, network.square_values):
                file.readinto(view(table).data)
            stacks = np.frombuffer(file.read(), STORED_STACK, STACKS)
        if len(set(stacks["hash"])) > 1 or not stacks["hash"].all():
            raise InputError("damaged: its layers do not start as they should")
        if not stacks["second_weights"][
            :, :, FIRST_OUTPUTS - 1 : 2 * (FIRST_OUTPUTS - 1)
        ].any():  # Its header and size are the same.
            raise InputError(f"a network of Stockfish 15, with half the second layer's inputs; {HOW_TO_GET_ONE}")
    except (OSError, ValueError, RuntimeError, MemoryError) as error:
        raise InputError(f"network file {quoted(source, 300)}: {getattr(error, 'strerror', error)}") from None
    for number, stored in enumerate(stacks):
        _fill_stack(network.stacks[number], stored)
    return network


class NetworkWeights:
    """Keep this alive while a state uses it: the state has only its address."""

    def __init__(self, source: str | Path) -> None:
        self._network = _read_network(source)

    def install(self, state: NetworkState) -> None:
        state.address = address_of_record(self._network)
        erase(view(state.perspectives))

    def scores(self, positions: NDArray[Any]) -> NDArray[np.float64]:
        """For White, as Stockfish prints them. Like Stockfish, it has no score for a side in check, and gives NaN."""
        NETWORK_BUILD.load()
        state, scores = allocate(NetworkState), np.empty(len(positions))
        self.install(state)
        network_entries.printed_scores(state, positions, scores)
        return scores
