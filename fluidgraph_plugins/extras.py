"""Libraries that only some jobs need."""

from importlib import import_module

from fluidgraph_core import InputError
from fluidgraph_core.language import _


def require(extra: str, *modules: str) -> None:
    """Refuse, with the command that installs them, unless these modules of an extra can be imported."""
    for module in modules:
        try:
            import_module(module)
        except ImportError:
            message = _("This needs {module}, from the extra '{extra}'.").format(module=module, extra=extra)
            advice = _("Install it with: pip install 'fluidgraph[{extra}]'").format(extra=extra)
            raise InputError.of("missing_extra", message, advice) from None
