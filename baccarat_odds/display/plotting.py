"""matplotlib, whatever the user's settings for it, and with those left as they were."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# A notebook names a backend that its child processes may lack, and matplotlib then cannot be
# imported. Our charts need none.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib.style
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure as Plot
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from matplotlib.patches import Rectangle
finally:
    if _backend is not None:
        os.environ["MPLBACKEND"] = _backend
if _backend:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

__all__ = ["Axes", "Plot", "Rectangle", "house_style", "lay_out_for_svg"]

_SETTINGS = threading.RLock()  # which belong to the whole process
_SVG_DPI = 72


@contextmanager
def house_style(salt: str) -> Iterator[None]:
    """matplotlib's own defaults, and SVG that is the same every time."""
    ours = {"svg.hashsalt": salt, "svg.fonttype": "none"}
    with _SETTINGS, matplotlib.style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser has the fonts
        yield


def lay_out_for_svg(chart: Plot) -> None:
    """Fix the places of a chart's parts. Left to itself, `savefig` draws it twice to find them."""
    FigureCanvasSVG(chart)
    chart.set_dpi(_SVG_DPI)
    ConstrainedLayoutEngine().execute(chart)
    chart.set_layout_engine(None)
