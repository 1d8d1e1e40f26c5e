"""The search's constants. Each line gives default, minimum, maximum and a step for tuners.

They are run-time data: UCI options and the SPSA and chess-tuning-tools configs derive from this table.
Margins are in centipawns. Reductions are in 1024ths of a ply. Odds against a surprise are in hundredths of a logit.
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

    node_odds: int = tunable(250, 0, 800, 45)
    node_odds_per_ply: int = tunable(130, 10, 300, 25)
    move_odds: int = tunable(440, 0, 900, 35)
    move_odds_per_ply: int = tunable(88, 10, 300, 14)
    move_odds_at_cut_node: int = tunable(96, 0, 400, 40)
    mate_hunt_moves: int = tunable(3, 1, 10, 1)
    # How much some of the bets' tables count, in per cent of what was fitted.
    node_parent_emphasis: int = tunable(65, 0, 200, 25)
    move_hash_emphasis: int = tunable(-45, -200, 200, 35)
    move_number_emphasis: int = tunable(160, 0, 300, 30)
    move_history_emphasis: int = tunable(185, 0, 400, 30)
    move_killer_emphasis: int = tunable(145, 0, 400, 50)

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

    quiescence_margin: int = tunable(130, 0, 400, 15)
    quiescence_exchange: int = tunable(30, 0, 200, 10)
    quiescence_moves: int = tunable(3, 1, 10, 1)

    singular_depth: int = tunable(6, 4, 12, 1)
    singular_entry_lag: int = tunable(3, 1, 6, 1)  # Plies.
    singular_margin: int = tunable(18, 4, 64, 3)  # Sixteenths of a centipawn per ply.
    double_extension_margin: int = tunable(14, 0, 100, 4)
    triple_extension_margin: int = tunable(90, 20, 300, 12)

    reduction_of_all: int = tunable(330, -2048, 2048, 300)
    reduction_by_odds: int = tunable(270, 100, 600, 40)  # For each logit against the move, times the depth's logarithm.
    reduction_node_share: int = tunable(28, 0, 150, 20)  # Per cent of the node's part of those odds.
    reduction_at_cut_node: int = tunable(2380, 0, 4096, 400)
    reduction_saved_on_pv: int = tunable(550, 0, 3072, 400)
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
# Stored files may name these, which the search no longer has.
RETIRED_NAMES = (
    "check_order",
    "danger_order",
    "futility_base",
    "futility_depth",
    "futility_margin",
    "history_per_ply",
    "history_per_prune_ply",
    "history_prune_depth",
    "history_prune_margin",
    "late_move_base",
    "late_move_growth",
    "noisy_exchange_margin",
    "quiet_exchange_margin",
    "razoring_depth",
    "razoring_margin",
    "reduction_base",
    "reduction_check",
    "reduction_cut_node",
    "reduction_cutoff_count",
    "reduction_growth",
    "reduction_many_cutoffs",
    "reduction_noisy",
    "reduction_noisy_hash_move",
    "reduction_not_improving",
    "reduction_off_pv",
    "reduction_offset",
    "reduction_per_correction",
    "reduction_was_pv",
    "reduction_worsening",
    "reverse_futility_depth",
    "reverse_futility_improving",
    "reverse_futility_margin",
    "siege_null_move_reduction",
    "siege_signs",
)


def without_retired(stored: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in stored.items() if name not in RETIRED_NAMES}
