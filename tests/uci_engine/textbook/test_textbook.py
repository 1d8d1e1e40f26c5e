import itertools
import math
import random
from xml.etree import ElementTree

import pytest

from plywood_base.errors import InputError
from uci_engine.textbook.alphabeta import AlphaBeta
from uci_engine.textbook.games import Race, TicTacToe
from uci_engine.textbook.list_tree import ListTree
from uci_engine.textbook.node import Tree
from uci_engine.textbook.trees.outline import FOLD, outline
from uci_engine.textbook.trees.searched import TreeRequest, find_game, search_tree

from helpers import PLYWOOD, refusal, run, slow

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"


def search(game, algorithm=None, **switches):
    return search_tree(find_game(game) if isinstance(game, str) else game, TreeRequest(algorithm, **switches))


def random_tree(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.randrange(-9, 10)
    return [random_tree(rng, depth - 1) for _ in range(rng.randrange(1, 5))]


def test_alpha_beta_skips_exactly_4_and_6():
    lesson = search(TEXTBOOK, "alphabeta")
    assert lesson.root.value == search(TEXTBOOK, "minimax").root.value == 3
    assert [item.value for item in outline(lesson, 60)[0].walk() if item.is_pruned] == ["4", "6"]


@slow
def test_tic_tac_toe_is_a_draw():
    lesson = search("tictactoe", "minimax")
    assert (lesson.root.value, lesson.tree.leaves, lesson.tree.visited) == (0, 255_168, 549_946)
    for most in (5, 500):
        root, note = outline(lesson, most)
        shown = [item for item in root.walk() if item.kind != FOLD]
        assert len(shown) <= max(most, 10) and f"{len(shown)} of 549,946" in note
        assert sum(item.is_best for item in shown) == 10


@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta"])
def test_a_wins_the_race_without_looping(algorithm):
    assert search(Race(), algorithm).root.value == 1
    assert any(item.value == "?" for item in outline(search(Race(), "minimax"), 60)[0].walk())


def test_alpha_beta_and_max_n_equal_minimax():
    rng = random.Random(1)
    for _ in range(150):
        game = ListTree(str([random_tree(rng, 4)]))
        value = search(game, "minimax").root.value
        switches = {name: rng.random() < 0.5 for name in ("ordering", "deepening", "table", "quiescence")}
        assert search(game, "alphabeta", **switches).root.value == value
        assert search(game, "maxn").root.value == (value, -value)


def test_every_switch_keeps_the_value_and_together_they_save_nodes():
    value = search("tictactoe", "minimax", depth=5).root.value
    for switches in itertools.product((False, True), repeat=3):
        assert list(AlphaBeta(TicTacToe(), *switches).iterate(Tree(TicTacToe()), 5))[-1].value == value
    sizes = [
        search("tictactoe", **switches).tree.visited
        for switches in ({}, {"ordering": True}, {"ordering": True, "table": True})
    ]
    assert sizes[0] > sizes[1] > sizes[2]


@pytest.mark.parametrize(("width", "depth"), [(2, 5), (3, 4), (4, 3), (5, 2)])
def test_perfect_ordering_visits_the_minimal_tree(width, depth):
    rng = random.Random(width)

    def ordered(level):
        if level == depth:
            return (value := rng.random()), value
        children = sorted(
            (ordered(level + 1) for _ in range(width)), key=lambda child: child[0], reverse=level % 2 == 0
        )
        return children[0][0], [tree for _, tree in children]

    leaves = search(str(ordered(0)[1]), "alphabeta").tree.leaves
    assert leaves == width ** math.ceil(depth / 2) + width ** (depth // 2) - 1


def test_chance_nodes_and_three_players():
    assert search("[{0.9: [2, 3], 0.1: [3, 4]}, {1/2: [1, 9], 1/2: [4, 9]}]").root.value == pytest.approx(2.5)
    assert search(TEXTBOOK, "expectimax").root.value == pytest.approx(23 / 3)
    assert search("[[[(1,2,6),(4,2,3)],[(6,1,2),(7,4,1)]],[[(5,1,1),(0,5,2)],[(7,7,1),(5,4,5)]]]").root.value == (
        1,
        2,
        6,
    )
    assert search("[{0, 10}, 4]", "mcts", rollouts=3000).root.best.action == 0


@pytest.mark.parametrize("side", [0, 1])
def test_mcts_does_not_lose_tic_tac_toe(side):
    rules, state = TicTacToe(), TicTacToe.initial

    class FromHere(TicTacToe):
        """The searches play for MAX or MIN as the state says."""

    while not rules.is_terminal(state):
        FromHere.initial = state
        request = (
            {"algorithm": "mcts", "rollouts": 4000} if rules.to_move(state) == side else {"algorithm": "alphabeta"}
        )
        state = rules.result(state, search(FromHere(), **request).root.best.action)
    assert rules.utility(state, side) == 0


@pytest.mark.parametrize(
    ("game", "algorithm", "message"),
    [
        ("[1,", None, "cannot read"),
        ("[[]]", None, "no children"),
        ("[x()]", None, "expected a number"),
        ("[{0.5: 1}]", None, "add up to 1"),
        ("[(1,2), 3]", None, "all tuples"),
        ("[{1, 2}]", "alphabeta", "use expectimax"),
        ("[" * 80 + "1" + "]" * 80, None, "levels deep"),
        ("go", None, "unknown game"),
        ("race", "magic", "unknown algorithm"),
    ],
)
def test_bad_games_are_refused(game, algorithm, message):
    with pytest.raises(InputError, match=message):
        search(game, algorithm)


def test_the_tree_command_draws_real_text(tmp_path):
    assert "Value: 3\nBest move: #1" in run(PLYWOOD, "tree", TEXTBOOK, "--out", tmp_path / "a.svg").stdout
    labels = [text.text for text in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert {"12", "≤2", "α=3 β=2"} <= set(labels)
    assert "Best move: Ra8#" in run(PLYWOOD, "tree", "6k1/5ppp/8/8/8/8/8/R3K3 w", "--out", tmp_path / "a.dot").stdout
    assert 'label="Ra8#", style=bold' in (tmp_path / "a.dot").read_text(encoding="utf-8")
    assert "smaller --depth" in refusal(PLYWOOD, "tree", "chess", "--algorithm", "minimax", "--depth", 6)


def test_compare_keeps_the_value_until_the_horizon_changes(tmp_path):
    table = run(PLYWOOD, "compare", "4k3/8/4p3/3p4/8/8/8/3QK3 w", "--out", tmp_path / "a.png").stdout.splitlines()[1:]
    values, nodes = ([line[25:].split()[column] for line in table] for column in (0, 2))
    assert len(set(values[:5])) == 1 and values[5] == values[6]
    assert int(nodes[1].replace(",", "")) < int(nodes[0].replace(",", ""))
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_compare_plot_labels_its_log_axis_with_plain_numbers(tmp_path):
    run(PLYWOOD, "compare", "--depth", 1, "--out", tmp_path / "a.svg")
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert ">100</text>" in picture and "mathdefault" not in picture
