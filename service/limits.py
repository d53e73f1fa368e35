"""What the service accepts at most."""

MAX_BODY_BYTES = 16 * 2**20
"""A request body other than an upload: room for the longest text in JSON escapes."""
MAX_TEXT_LENGTH = 1_000_000
"""Characters to normalize in one request. Longer texts are jobs."""
MAX_TEXT_LENGTH_TIMES_N = 10_000_000
"""Bounds the size of an answer, which grows with both. `explain` counts each candidate tenfold."""
MAX_SUGGEST_LENGTH = 1_000
"""Characters in a single word, or in either side of a correction."""
MAX_CORRECTIONS = 10_000

MAX_SILENT_SECONDS = 60
"""In the middle of a body. A client whose network is gone would keep its place for good."""
MAX_ACTIVE_REQUESTS = 256
MAX_ACTIVE_BODY_BYTES = 64 * 2**20
"""Of all large bodies in progress together. Uploads wait on the disk, and don't count."""
MAX_WAITING_LARGE = 8
"""Costly texts in progress; and likewise large files of jobs, and of the workbench."""
MAX_ACTIVE_UPLOADS = 8
MAX_WAITING_JOBS = 100
MAX_LISTED_JOBS = 100

MAX_PROCESS_BYTES = 3 * 2**30
"""The memory of a process that reads, normalizes or writes a job's file."""
