"""The most that a data file may hold. Each limit is checked before the work that it bounds."""

from ...translation import tr

MAX_BYTES = 250_000_000  # of a file, and of all that an archive or a workbook unpacks to
MAX_LINES = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 25_000_000
MAX_LINE_LENGTH = 100_000  # characters
MAX_RUNS = 1000  # This also bounds the sheets of a workbook and the files of an archive.

TOO_LARGE = tr(
    "the data are over {most} MB; export a shorter stretch of time, or fewer columns", most=MAX_BYTES // 10**6
)
TOO_LONG = tr("the data have over {most:,} rows; export a shorter stretch of time", most=MAX_LINES)
TOO_WIDE = tr("the data have over {most:,} columns; export fewer, with one row for each time", most=MAX_COLUMNS)
TOO_MANY_CELLS = tr(
    "the data have over {most:,} cells; export a shorter stretch of time, or fewer columns", most=MAX_CELLS
)
TOO_MANY_RUNS = tr("the data have over {most:,} runs; export only those that you need", most=MAX_RUNS)
