"""Exact baccarat odds. The public interface is what `__init__.pyi` names.

>>> odds(decks=8)["banker"].house_edge
Fraction(114753351728, 10847218479825)
"""

import lazy_loader

# Each name is imported on first use, so that nobody waits for sympy or scipy without need.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
