"""Reading grids: a pasted text as lines, the lines as tables, and the tables as rows of cells."""

from exactdice.checking.tables._headings import heading_key, spellings, without_markup
from exactdice.checking.tables._pasted_rows import PastedRow, Sheet, read_sheet
