import chess
import chess.polyglot
import chess.syzygy

from uci_engine.knowledge.wdl import predict_wdl


def test_wdl_is_symmetric_and_rises_with_the_score():
    chances = [predict_wdl(score, chess.Board()) for score in range(-2000, 2001, 50)]
    assert [(wdl.wins, wdl.draws) for wdl in chances] == [(wdl.losses, wdl.draws) for wdl in reversed(chances)]
    assert [wdl.wins for wdl in chances] == sorted(wdl.wins for wdl in chances)
    assert (chances[0].losses, min(wdl.draws for wdl in chances)) == (1000, 0)
