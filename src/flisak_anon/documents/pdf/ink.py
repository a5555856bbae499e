"""Ink and ruled lines in a grey picture."""

import numpy as np
from numpy.typing import NDArray

PixelMask = NDArray[np.bool_]

_CONTRAST = 60
# In pixels at 200 dpi: a rule is longer than any stroke of a letter, and thinner than a bar.
_SHORTEST_RULE = 90
_THICKEST_RULE = 8


def ink_in(grey: NDArray[np.uint8]) -> PixelMask:
    """Return the pixels that stand out from the paper, which is the commonest shade."""
    paper = int(np.median(grey[::4, ::4])) if grey.size else 0
    return (grey < paper - _CONTRAST) | (grey > paper + _CONTRAST)


def rules_in(ink: PixelMask, zoom: float = 1) -> PixelMask:
    """Return the ink that lies in long, thin, straight lines, such as a table's."""
    length, thickness = round(_SHORTEST_RULE * zoom), round(_THICKEST_RULE * zoom)
    across = _in_runs(ink.T, length).T
    down = _in_runs(ink, length)
    return (across & ~_in_runs(across, thickness)) | (down & ~_in_runs(down.T, thickness).T)


def _in_runs(mask: PixelMask, length: int) -> PixelMask:
    """Return the pixels that are part of `length` or more in a column: a morphological opening."""
    steps, reach = [], 1
    while reach < length:
        steps.append(min(reach, length - reach))
        reach += steps[-1]
    runs = mask.copy(order="K")
    for step in steps:
        runs[:-step] &= runs[step:]
        runs[-step:] = False
    for step in steps:
        runs[step:] |= runs[:-step]
    return runs
