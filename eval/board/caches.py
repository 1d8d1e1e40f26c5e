"""What a weighted sum remembers of the material, and of the pawns and kings. A list must see every feature afresh."""

from eval.board.attack_maps import AttackMaps
from eval.board.sinks import MATERIAL_CACHE_SIZE, PAWN_CACHE_SIZE, FeatureList, Sink, WeightSum
from plywood_base.jit.decorators import by_record, inline


@inline
def material_slot(key: int) -> int:
    return key & (MATERIAL_CACHE_SIZE - 1)


@inline
def pawn_slot(key: int) -> int:
    return key & (PAWN_CACHE_SIZE - 1)


def _forget(sink: FeatureList, key: int, maps: AttackMaps) -> bool:
    return False


def _recall_material(sink: WeightSum, key: int, maps: AttackMaps) -> bool:
    entry = sink.material_cache[material_slot(key)]
    if entry.key != key:
        return False
    sink.total, sink.scale, maps.balance = entry.total, entry.scale, entry.balance
    return True


def _remember_material(sink: WeightSum, key: int, maps: AttackMaps) -> None:
    entry = sink.material_cache[material_slot(key)]
    entry.key, entry.total, entry.scale, entry.balance = key, sink.total, sink.scale, maps.balance


def _recall_pawns(sink: WeightSum, key: int, maps: AttackMaps) -> bool:
    entry = sink.pawn_cache[pawn_slot(key)]
    if entry.key != key:
        entry.total, entry.scale = -sink.total, -sink.scale  # It is to hold only what these grow by.
        return False
    sink.total += entry.total
    sink.scale += entry.scale
    maps.structure = entry.structure
    return True


def _remember_pawns(sink: WeightSum, key: int, maps: AttackMaps) -> None:
    entry = sink.pawn_cache[pawn_slot(key)]
    entry.key, entry.structure = key, maps.structure
    entry.total += sink.total
    entry.scale += sink.scale


@by_record(_recall_material, _forget)
def recall_material(sink: Sink, key: int, maps: AttackMaps) -> bool:
    """Fill an empty sink with this material's features, and set the balance, if they are cached."""
    raise NotImplementedError


@by_record(_remember_material, _forget)
def remember_material(sink: Sink, key: int, maps: AttackMaps) -> None:
    """The sink must hold only the material's features."""


@by_record(_recall_pawns, _forget)
def recall_pawns(sink: Sink, key: int, maps: AttackMaps) -> bool:
    """Add the features of these pawns and kings, and set the structure, if they are cached."""
    raise NotImplementedError


@by_record(_remember_pawns, _forget)
def remember_pawns(sink: Sink, key: int, maps: AttackMaps) -> None:
    """Cache all that was added since `recall_pawns` failed."""
