"""The search's constants. Each line gives default, minimum, maximum and a step for tuners.

They are run-time data: UCI options and the SPSA and chess-tuning-tools configs derive from this table.
Margins are in centipawns. Reductions are in 1024ths of a ply.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from plywood_base.jit.records import Record

T = TypeVar("T")


class Tunable(NamedTuple):
    default: int
    minimum: int
    maximum: int
    step: int


def tunable(default: int, minimum: int, maximum: int, step: int) -> Any:
    return Tunable(default, minimum, maximum, step)


class Parameters(Record):
    aspiration_depth: int = tunable(4, 2, 8, 1)
    aspiration_window: int = tunable(14, 4, 60, 3)
    aspiration_growth: int = tunable(150, 110, 300, 10)  # Per cent.

    reverse_futility_depth: int = tunable(8, 0, 14, 1)
    reverse_futility_margin: int = tunable(70, 10, 300, 8)
    reverse_futility_improving: int = tunable(60, 0, 200, 8)
    razoring_depth: int = tunable(4, 0, 8, 1)
    razoring_margin: int = tunable(280, 80, 800, 25)
    null_move_depth: int = tunable(3, 1, 6, 1)
    null_move_reduction: int = tunable(4096, 1024, 6144, 256)
    null_move_reduction_per_ply: int = tunable(320, 0, 600, 30)
    null_move_surplus_per_ply: int = tunable(180, 50, 500, 20)
    null_move_surplus_plies: int = tunable(3, 0, 6, 1)
    null_move_verify_depth: int = tunable(14, 6, 30, 1)
    probcut_depth: int = tunable(5, 3, 10, 1)
    probcut_margin: int = tunable(190, 60, 500, 15)
    probcut_reduction: int = tunable(4, 2, 6, 1)  # Plies.
    unexplored_depth: int = tunable(4, 2, 10, 1)
    hindsight_reduction: int = tunable(3, 1, 6, 1)  # Plies.
    hindsight_margin: int = tunable(120, 0, 400, 15)

    late_move_base: int = tunable(3, 1, 10, 1)
    late_move_growth: int = tunable(100, 30, 250, 10)  # Per cent of the depth squared.
    futility_depth: int = tunable(8, 0, 14, 1)
    futility_base: int = tunable(110, 0, 400, 12)
    futility_margin: int = tunable(90, 20, 300, 10)
    history_prune_depth: int = tunable(4, 0, 10, 1)
    history_prune_margin: int = tunable(4000, 500, 12000, 400)
    history_per_prune_ply: int = tunable(10000, 3000, 30000, 800)
    quiet_exchange_margin: int = tunable(22, 4, 100, 4)
    noisy_exchange_margin: int = tunable(95, 20, 250, 10)
    quiescence_margin: int = tunable(130, 0, 400, 15)
    quiescence_exchange: int = tunable(30, 0, 200, 10)
    quiescence_moves: int = tunable(3, 1, 10, 1)

    singular_depth: int = tunable(6, 4, 12, 1)
    singular_entry_lag: int = tunable(3, 1, 6, 1)  # Plies.
    singular_margin: int = tunable(18, 4, 64, 3)  # Sixteenths of a centipawn per ply.
    double_extension_margin: int = tunable(14, 0, 100, 4)
    triple_extension_margin: int = tunable(90, 20, 300, 12)

    reduction_base: int = tunable(850, 0, 2048, 80)
    reduction_growth: int = tunable(420, 150, 800, 30)
    reduction_noisy: int = tunable(1100, 0, 3072, 120)
    reduction_off_pv: int = tunable(900, 0, 2048, 120)
    reduction_was_pv: int = tunable(800, 0, 2048, 120)
    reduction_cut_node: int = tunable(1500, 0, 3072, 120)
    reduction_not_improving: int = tunable(700, 0, 2048, 120)
    reduction_check: int = tunable(900, 0, 2048, 120)
    reduction_noisy_hash_move: int = tunable(800, 0, 2048, 120)
    reduction_many_cutoffs: int = tunable(700, 0, 2048, 120)
    reduction_cutoff_count: int = tunable(3, 1, 8, 1)
    reduction_per_correction: int = tunable(8, 0, 30, 2)
    reduction_offset: int = tunable(600, 0, 2048, 120)
    history_per_ply: int = tunable(9000, 2000, 30000, 700)
    deeper_margin: int = tunable(45, 0, 200, 8)
    shallower_margin: int = tunable(8, 0, 50, 2)

    history_bonus: int = tunable(260, 40, 600, 25)
    history_bonus_offset: int = tunable(120, 0, 400, 25)
    history_bonus_limit: int = tunable(2200, 500, 5000, 200)
    history_malus: int = tunable(300, 40, 800, 25)
    history_malus_limit: int = tunable(1600, 500, 5000, 200)
    fail_low_bonus: int = tunable(50, 0, 200, 10)  # Per cent of the usual bonus.
    evaluation_bonus: int = tunable(6, 0, 20, 1)
    evaluation_bonus_limit: int = tunable(900, 0, 3000, 100)
    victim_order: int = tunable(16, 4, 40, 2)
    capture_history_per_centipawn: int = tunable(64, 16, 256, 8)
    check_order: int = tunable(6000, 0, 20000, 800)
    danger_order: int = tunable(25, 0, 80, 4)  # Per centipawn of the piece in danger.

    correction_rate: int = tunable(32, 8, 96, 4)  # 256ths.
    pawn_correction: int = tunable(50, 0, 150, 6)  # The most centipawns that each table can add.
    piece_correction: int = tunable(45, 0, 150, 6)
    move_correction: int = tunable(45, 0, 150, 6)
    fifty_move_fade: int = tunable(170, 110, 600, 20)  # Plies in which a score would fade to zero.
    stall_plies: int = tunable(16, 8, 60, 2)  # The least patience of a stalled search.
    stall_margin: int = tunable(10, 0, 40, 2)  # For each ply beyond.
    stall_pawn_plies: int = tunable(4, 0, 20, 1)  # What a pawn move takes off the count.

    time_moves: int = tunable(21, 8, 50, 2)  # Moves over which the clock is spread.
    time_increment: int = tunable(80, 20, 100, 5)  # The rest are per cent.
    time_hard: int = tunable(500, 150, 900, 40)
    time_most_of_clock: int = tunable(70, 20, 90, 5)
    time_node_share_base: int = tunable(210, 150, 300, 10)
    time_node_share_slope: int = tunable(150, 50, 200, 10)
    time_unstable: int = tunable(140, 100, 250, 8)
    time_per_stable_iteration: int = tunable(8, 0, 20, 2)
    time_stable: int = tunable(80, 40, 100, 5)
    time_per_pawn_lost: int = tunable(120, 0, 400, 20)
    time_falling_limit: int = tunable(150, 100, 250, 10)


PARAMETERS = {name: value for name, value in vars(Parameters).items() if isinstance(value, Tunable)}
# Stored files may have these names. Each stands for today's, or for none.
FORMER_NAMES = {
    "siege_signs": None,
    "siege_null_move_reduction": None,
    "reduction_worsening": "reduction_not_improving",
}


def by_todays_names(stored: Mapping[str, T]) -> dict[str, T]:
    return {name: value for old, value in stored.items() if (name := FORMER_NAMES.get(old, old))}
