"""Numbers and rows of cells as text, Markdown, LaTeX, HTML, CSV and JSON. Nothing is public."""

from exactdice.rendering._decimals import (
    RATIO_ERROR,
    Bounds,
    Rounded,
    fixed,
    in_units,
    magnitude,
    percentage,
    round_at,
    round_outward,
    scaled,
    significant,
    trimmed,
)
from exactdice.rendering._escape import (
    PROSE_STYLES,
    TABLE_STYLES,
    check_choice,
    check_style,
    escape,
)
from exactdice.rendering._exact_text import as_rational, exact_text, is_long
from exactdice.rendering._notebook import distribution_html, notebook_html
from exactdice.rendering._tables import (
    Cell,
    Shortened,
    Unreduced,
    label_text,
    numbered_apart,
    outcome_cell,
    render_table,
)
