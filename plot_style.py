"""Names that every experiment of this repository shares."""

import kernelplots as kp

kp.style(labels={"torch": "PyTorch", "copy": "Plain copy", "batch": "Batch"})
