"""Five articles' printed figures, each recomputed and judged. `exactdice audit` prints them."""

from exactdice.audit._articles import ARTICLES
from exactdice.audit._audit_report import report
