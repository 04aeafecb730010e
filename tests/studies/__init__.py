"""Long simulations, whose figures are in the manual."""

import os

# A study has a process on each core, and BLAS threads on top of those make it three times as slow.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
