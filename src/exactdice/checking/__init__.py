"""Reading printed figures, and verdicts on them."""

from exactdice.checking._check_table import check_table
from exactdice.checking._claims import Claim, read_claims
from exactdice.checking._report import Report
from exactdice.checking.verdicts import Verdict, check

__all__ = ["Report", "Verdict", "check", "check_table"]
