"""What the service accepts at most."""

MAX_BODY_BYTES = 16 * 2**20
"""A request body other than an upload: room for the longest text in JSON escapes."""
MAX_TEXT_LENGTH = 1_000_000
"""Characters to normalize in one request. Longer texts are jobs."""
MAX_TEXT_LENGTH_TIMES_N = 10_000_000
"""Bounds the size of an answer, which grows with both."""
MAX_SUGGEST_LENGTH = 1_000
"""Characters in a single word, or in either side of a correction."""
MAX_CORRECTIONS = 10_000

MAX_SILENT_SECONDS = 60
"""In the middle of a body. A client whose network is gone would keep its place for good."""
MAX_ACTIVE_REQUESTS = 256
MAX_ACTIVE_LONG_TEXTS = 8
MAX_ACTIVE_UPLOADS = 8
MAX_WAITING_JOBS = 100
MAX_LISTED_JOBS = 100
