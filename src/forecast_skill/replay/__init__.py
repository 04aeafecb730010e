"""The nightly check run over history, with only what was known each night.

`forecast_skill.replay` names both this package and the function, so the package can be called.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from forecast_skill import api


class _Callable(ModuleType):
    __call__ = __wrapped__ = staticmethod(api.replay)

    def __reduce__(self) -> tuple[Any, ...]:
        return import_module, (__name__,)


sys.modules[__name__].__class__ = _Callable
