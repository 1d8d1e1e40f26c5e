import struct
from collections import Counter

import chess
import chess.polyglot
import chess.syzygy

from uci_engine import Limit


def test_book_moves_follow_their_weights_but_not_in_analysis(engine, tmp_path):
    board, book = chess.Board(), tmp_path / "book.bin"
    entries = [(chess.A2 << 6 | chess.A3, 3), (chess.H2 << 6 | chess.H4, 1), (chess.B2 << 6 | chess.B3, 0)]
    book.write_bytes(b"".join(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), *entry, 0) for entry in entries))
    engine.set_option("BookFile", book)
    assert engine.play(board, Limit(depth=1)).lines
    engine.set_option("OwnBook", True)
    played = Counter(engine.play(board, Limit(depth=1)).move.uci() for _ in range(400))
    assert set(played) == {"a2a3", "h2h4"} and 240 < played["a2a3"] < 360
    with engine.start(board, Limit(), infinite=True) as search:
        pass
    assert search.wait().lines
    engine.set_option("UCI_AnalyseMode", True)
    assert engine.play(board, Limit(depth=1)).lines
