"""What a correction says about a link, on the scale of labels."""

from app.db.tables import CorrectionKind
from crossbook.evaluation.types import BEST_GRADE, MATCH

GRADES = {CorrectionKind.PIN: BEST_GRADE, CorrectionKind.ADD: MATCH, CorrectionKind.REJECT: 0}
