"""An explanation as one page that needs no network."""

from pathlib import Path

from chess_core.facts.attacks import after
from chess_core.pages import write_board_page
from coach.explain.account import Account, headline, telling
from coach.explain.claims import BestMove, Explanation, GameOver, JudgedMove, Threat
from coach.explain.data import Json
from eval.terms import Theme


def _marks(explanation: Explanation) -> Json:
    """As the page's board takes them. With a move in question, the board is the one after that move."""
    first = explanation.statements[0]
    marks: Json = {}
    if isinstance(first, JudgedMove):
        move, reply = explanation.line[0], first.judgement.reply
        marks["last"] = [move.from_square, move.to_square]
        if first.judgement.verdict and reply:
            marks["threat"] = after(first.board, move).uci(reply, chess960=True)
        return marks
    for claim in explanation.statements:
        if isinstance(claim, BestMove):
            marks["arrow"] = claim.board.uci(claim.line[0], chess960=True)
        if isinstance(claim, Threat):
            marks["threat"] = claim.board.uci(claim.win.line[0], chess960=True)
    return marks


def write_page(path: Path, explanation: Explanation, account: Account, data: Json) -> None:
    told = set(telling(account.terms))
    is_over = any(isinstance(claim, GameOver) for claim in explanation.statements) or account.board.is_checkmate()
    data = data | {
        "themes": {theme.key: theme.value for theme in Theme},
        "telling": [part in told for part in account.terms],
        "marks": _marks(explanation),
        "is_over": is_over,
    }
    line = explanation.statements[0].board.variation_san(explanation.line)
    write_board_page(path, ["coach.explain"], "explain.html", data, headline=headline(account), line=line)
