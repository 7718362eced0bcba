"""What a script prints, with each figure made exact."""

from exactdice.simulations.transcripts._margins import Margins, margin_of
from exactdice.simulations.transcripts._printout import PrintedLine
from exactdice.simulations.transcripts._results import Transcript, finished, lines_of
from exactdice.simulations.transcripts._transcriber import Listener, OneTrial, Transcriber
