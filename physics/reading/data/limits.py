"""The most that a data file may hold. Each limit is checked before the work that it bounds."""

MAX_BYTES = 250_000_000  # of a file, and of all that an archive or a workbook unpacks to
MAX_LINES = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 25_000_000
MAX_LINE_LENGTH = 100_000  # characters
MAX_RUNS = 1000  # This also bounds the sheets of a workbook and the files of an archive.

TOO_LARGE = f"the data are over {MAX_BYTES // 10**6} MB; export a shorter stretch of time, or fewer columns"
TOO_LONG = f"the data have over {MAX_LINES:,} rows; export a shorter stretch of time"
TOO_WIDE = f"the data have over {MAX_COLUMNS:,} columns; export fewer, with one row for each time"
TOO_MANY_CELLS = f"the data have over {MAX_CELLS:,} cells; export a shorter stretch of time, or fewer columns"
TOO_MANY_RUNS = f"the data have over {MAX_RUNS:,} runs; export only those that you need"
