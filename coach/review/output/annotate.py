"""Writing a review into its game, beside all that the user had there."""

import re
import zlib
from collections.abc import Iterable

import chess
import chess.pgn

from coach.review.judging.findings import Finding
from coach.review.judging.verdicts import Verdict
from coach.review.lines.scores import as_pov_score, moves_to_mate
from coach.review.output.wording import VERDICTS, describe

MOVE_NAGS = range(chess.pgn.NAG_GOOD_MOVE, chess.pgn.NAG_DUBIOUS_MOVE + 1)
NAGS = {
    Verdict.BLUNDER: chess.pgn.NAG_BLUNDER,
    Verdict.MISTAKE: chess.pgn.NAG_MISTAKE,
    Verdict.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
}
ANY_EVAL = re.compile(r"\s*\[%eval\b[^\]]*\]", re.IGNORECASE)
# It stands before a review's words, and notes what came with them. GUIs hide such commands.
MARK = re.compile(r"\[%plywood\s+(?P<nag>\d{1,3}),(?P<line>[-\w]+),(?P<words>\d{1,4}),(?P<checksum>\w+)\]")
# Up to version 3.0.0 there was no mark, so only the shape of a whole comment tells.
UNMARKED = re.compile(
    r"(Blunder|Mistake|Inaccuracy|Missed mate|Well played)"
    r"(?:[:.] .*was better \([^()]*\)\.(?: It counts for little .*)?|: misses mate in .*\.|: (?:the only|a sound) .*\.)"
)
OLD_NAGS = {VERDICTS[verdict]: NAGS.get(verdict, 0) for verdict in Verdict} | {"Well played": chess.pgn.NAG_GOOD_MOVE}


def _set_eval(node: chess.pgn.ChildNode, score: int) -> None:
    if moves_to_mate(abs(score)) != 0:  # Checkmate needs no score.
        node.set_eval(as_pov_score(score))


def _checksum(words: list[str]) -> str:
    return f"{zlib.crc32(' '.join(words).encode()):08x}"


def _drop_line(node: chess.pgn.ChildNode, first_move: str) -> None:
    """The better line that a review added, unless the user has worked on it."""
    for other in node.parent.variations[:0:-1]:
        line = [other, *other.mainline()]
        is_bare = not any(one.comments or one.starting_comments or one.nags or one.variations[1:] for one in line)
        if is_bare and first_move == other.move.uci():
            node.parent.remove_variation(other)
            return


def _without_verdict(node: chess.pgn.ChildNode, comment: str) -> str:
    """Take back what an earlier review added to the move. Words that the user has changed are theirs."""
    if mark := MARK.search(comment):
        words, length = comment[mark.end() :].split(), int(mark["words"])
        is_untouched = _checksum(words[:length]) == mark["checksum"]
        node.nags.discard(int(mark["nag"]))
        _drop_line(node, mark["line"])
        own_words = words[length:] if is_untouched else words
        return " ".join([comment[: mark.start()], *own_words]).strip()
    if old := UNMARKED.fullmatch(" ".join(comment.split())):
        node.nags.discard(OLD_NAGS[old[1]])
        return ""
    return comment


def _nag_of(finding: Finding) -> int:
    if finding.fault:
        return NAGS.get(finding.fault.verdict, chess.pgn.NAG_NULL)
    return chess.pgn.NAG_GOOD_MOVE if finding.praise else chess.pgn.NAG_NULL


def _add_verdict(node: chess.pgn.ChildNode, board: chess.Board, finding: Finding) -> None:
    has_own_verdict = node.nags.intersection(MOVE_NAGS)
    nag = chess.pgn.NAG_NULL if has_own_verdict else _nag_of(finding)
    if nag:
        node.nags.add(nag)
    adds_line = finding.fault and not node.parent.has_variation(finding.best[0])
    if adds_line:
        node.parent.add_line(finding.best)
    if words := describe(board, finding).split():
        mark = f"[%plywood {nag},{finding.best[0] if adds_line else '-'},{len(words)},{_checksum(words)}]"
        node.comments = [*node.comments, " ".join([mark, *words])]


def annotate(game: chess.pgn.Game, findings: Iterable[Finding]) -> None:
    board = game.board()
    for node, finding in zip(list(game.mainline()), findings, strict=False):
        _set_eval(node, finding.score)
        _add_verdict(node, board, finding)
        board.push(node.move)


def clear_verdicts(game: chess.pgn.Game) -> None:
    """Those of an earlier review."""
    for node in list(game.mainline()):
        kept = [_without_verdict(node, ANY_EVAL.sub("", comment).strip()) for comment in node.comments]
        node.comments = list(filter(None, kept))
