"""An engine's plugins and the descriptors that they supply."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from importlib.metadata import Distribution, entry_points
from typing import Any, get_args

import pluggy
from attrs import evolve

from fluidgraph_core.checks import Check
from fluidgraph_core.diagnostics import Diagnostic, InputError, internal_error
from fluidgraph_core.document.schema import Schema
from fluidgraph_core.hookspecs import Hooks
from fluidgraph_core.language import _
from fluidgraph_core.model.keys import Key
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import did_you_mean, nearest

BUILTIN = "builtin"
CRASHES = (Exception, SystemExit)
"""What a plugin may raise without taking the engine with it."""

CHECK_KINDS = ("validators", "topology_checkers", "model_checkers", "result_checkers", "run_checkers")

_HOOK = "fluidgraph_"
_ADD_HOOKS = "fluidgraph_addhooks"


class Registry:
    """`block` names plugins, descriptors or `plugin:descriptor`. `ignore` and `select` name warnings."""

    def __init__(
        self,
        plugins: Iterable[object] = (),
        block: Iterable[str] = (),
        ignore: Iterable[str] = (),
        select: Iterable[str] | None = None,
    ) -> None:
        self.blocked, self.ignored = _names(block), _names(ignore)
        self.selected = None if select is None else _names(select)
        self.manager = pluggy.PluginManager("fluidgraph")
        self.manager.add_hookspecs(Hooks)
        self.packages: dict[str, Distribution | None] = {}
        """Every plugin that was found, even if it is blocked or broken, with the package that installed it."""
        self.providers: dict[tuple[str, str], str] = {}
        """The plugin of each (kind, name) collected so far."""
        self._failures: dict[str | None, list[Diagnostic]] = defaultdict(list)
        self._collected: dict[str, dict[str, Any]] = {}
        self._third_party: dict[str, list[str]] = {}
        self._unmatched_blocks = set(self.blocked)
        loaded: dict[str, object] = {}
        for entry in sorted(entry_points(group="fluidgraph"), key=lambda entry: (entry.name, entry.value)):
            loaded |= self._load(entry.name, entry.load, entry.dist)
        for plugin in plugins:
            if all(plugin is not other for other in loaded.values()):
                loaded |= self._load(self._free_name(plugin), partial(lambda given: given, plugin), None)
        for name, plugin in loaded.items():  # once every hook is declared, so that the order of plugins is no matter
            self._register(name, plugin)
        if not self.manager.has_plugin(BUILTIN):
            message = _("The built-in plugins were not found, so every file would look valid.")
            advice = _("Install FluidGraph with pip, and do not block 'builtin'.")
            raise InputError([*InputError.of("no_builtins", message, advice).diagnostics, *self.failures()])
        self._check_choices()

    @property
    def kinds(self) -> list[str]:
        """The hooks that return descriptors, less their prefix. One that takes arguments is its owner's to call."""
        hooks = vars(self.manager.hook).items()
        plain = (name for name, hook in hooks if not (hook.spec and hook.spec.argnames))
        return sorted(name.removeprefix(_HOOK) for name in plain if name.startswith(_HOOK))

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.collect("keys").values())

    def collect(self, kind: str) -> dict[str, Any]:
        """The descriptors of the hook `fluidgraph_<kind>`, by name."""
        if kind not in self._collected:
            claims: dict[str, dict[str, Any]] = defaultdict(dict)
            for plugin, name, descriptor in self._supplied(kind):
                if not self._is_blocked(kind, plugin, name, descriptor):
                    claims[name][plugin] = descriptor
            found = {}
            for name, claimants in sorted(claims.items()):
                if len(claimants) > 1:
                    self._failures[kind].append(_conflict(name, sorted(claimants)))
                if BUILTIN in claimants or len(claimants) == 1:
                    self.providers[kind, name] = plugin = BUILTIN if BUILTIN in claimants else next(iter(claimants))
                    found[name] = claimants[plugin]
            self._third_party[kind] = [name for name in found if self.providers[kind, name] != BUILTIN]
            self._collected[kind] = found
        return self._collected[kind]

    def get(self, kind: str, name: str, *other_choices: str) -> Any:
        found = self.collect(kind)
        if name not in found:
            choices = [*other_choices, *found]
            error = InputError.of(
                f"unknown_{kind.removesuffix('s')}",
                _("No plugin provides '{name}'.").format(name=name),
                _("Choose one of: {names}.").format(names=listing(choices, 20)),
                available=choices,
            )
            raise InputError([*error.diagnostics, *self.failures(kind)])
        return found[name]

    def failures(self, *kinds: str) -> list[Diagnostic]:
        """The plugins that could not be loaded, and those that failed to supply these kinds of descriptor."""
        for kind in kinds:
            self.collect(kind)
        return [failure for kind in (None, *kinds) for failure in self._failures[kind]]

    def crash(self, kind: str, name: str, error: BaseException) -> Diagnostic:
        """Report a descriptor that raised, naming its plugin."""
        plugin = self.providers[kind, name]
        diagnostic = internal_error(error, f"{plugin}:{name}")
        return evolve(diagnostic, context={**diagnostic.context, "plugin": plugin, "rule": name})

    def blaming(self, kind: str, name: str) -> "_Blaming":
        """Turn a crash in the block into an `InputError` that names the descriptor's plugin."""
        return _Blaming(self.crash, kind, name)

    def third_party(self, kind: str) -> list[str]:
        """The names of the descriptors that are not built in."""
        self.collect(kind)
        return self._third_party[kind]

    def checks(self) -> Iterator[tuple[str, str, Check]]:
        """Every rule, after its kind and its plugin."""
        for kind in CHECK_KINDS:
            yield from ((kind, self.providers[kind, code], check) for code, check in self.collect(kind).items())

    def warning_codes(self, name: str | None = None) -> list[str]:
        """The codes that may be chosen: all of them, or those that a code, a group or a plugin's name stands for."""
        codes = (
            check.name
            for kind, plugin, check in self.checks()
            if not (check.is_binding or (kind, plugin) == ("topology_checkers", BUILTIN))
            and (name is None or name in (check.name, check.group, plugin))
        )
        return list(dict.fromkeys(codes))

    def shows(self, warning: str, by_default: bool = True) -> bool:
        chosen = by_default if self.selected is None else warning in self.selected
        return chosen and warning not in self.ignored and warning not in self.blocked

    def _load(self, name: str, load: Callable[[], object], package: Distribution | None) -> dict[str, object]:
        """The plugin by its name, with the hooks that it declares added; nothing if it is blocked or broken."""
        is_new = name not in self.packages
        self.packages.setdefault(name, package)
        self._unmatched_blocks.discard(name)
        if name in self.blocked:
            return {}
        if not is_new:
            rivals = [rival.name for rival in (self.packages[name], package) if rival]
            self._failures[None].append(_conflict(name, rivals))
            return {}
        try:
            plugin = load()
            if add_hooks := getattr(plugin, _ADD_HOOKS, None):
                add_hooks(self.manager)
        except CRASHES as error:
            self._failures[None].append(internal_error(error, name))
            return {}
        return {name: plugin}

    def _register(self, name: str, plugin: object) -> None:
        try:
            self.manager.register(plugin, name)
            fault = next(self._misused_hooks(name, plugin), None)
        except CRASHES as error:
            fault = internal_error(error, name)
        if fault:
            if self.manager.has_plugin(name):
                self.manager.unregister(name=name)
            self._failures[None].append(fault)

    def _misused_hooks(self, name: str, plugin: object) -> Iterator[Diagnostic]:
        """A misspelt hook would otherwise never run, and never say so."""
        for hook in self.manager.get_hookcallers(plugin) or ():
            for implementation in (each for each in hook.get_hookimpls() if each.plugin is plugin):
                if implementation.wrapper or implementation.hookwrapper:
                    yield _wrapper(name)
                elif not (hook.has_spec() or implementation.optionalhook):
                    declared = [each.name for each in vars(self.manager.hook).values() if each.has_spec()]
                    yield _undeclared(name, hook.name, declared)

    def _free_name(self, plugin: object) -> str:
        name = str(getattr(plugin, "__name__", type(plugin).__name__))
        return name if name not in self.packages else f"{name}-{len(self.packages)}"

    def _supplied(self, kind: str) -> Iterator[tuple[str, str, Any]]:
        """A hook may yield a `Diagnostic` in place of a descriptor that it could not load."""
        hook = getattr(self.manager.hook, _HOOK + kind, None)
        returned = hook.spec.function.__annotations__.get("return") if hook and hook.spec else None
        wanted = next((each for each in get_args(returned) if isinstance(each, type)), Any)
        for implementation in hook.get_hookimpls() if hook else ():
            try:
                for found in implementation.function() or ():
                    if isinstance(found, Diagnostic):
                        self._failures[kind].append(found)
                    elif wanted is Any or isinstance(found, wanted):
                        yield implementation.plugin_name, _name_of(found), found
                    else:
                        raise TypeError(f"{_HOOK}{kind} must return {wanted}, not {found!r}")
            except CRASHES as error:
                self._failures[kind].append(internal_error(error, implementation.plugin_name))

    def _is_blocked(self, kind: str, plugin: str, name: str, descriptor: Any) -> bool:
        """The built-in checks that guard the solvers stay, whatever is asked."""
        guards = kind == "topology_checkers" or (kind == "validators" and descriptor.severity == "error")
        if plugin == BUILTIN and guards:
            return False
        matched = self.blocked & {name, f"{plugin}:{name}"}
        self._unmatched_blocks -= matched
        return bool(matched)

    def _check_choices(self) -> None:
        """Refuse a name that would have no effect. Descriptors are collected only as far as that needs."""
        for kind in ("validators", "result_checkers", *self.kinds):
            if self._unmatched_blocks:
                self.collect(kind)
        for name in sorted(self._unmatched_blocks):
            self._refuse(name, "unknown_plugin", [*self.packages, *(name for _kind, name in self.providers)])
        for name in sorted(self.ignored.union(self.selected or ())):
            if not self.warning_codes(name) and name not in self.blocked:
                self._refuse(name, "unknown_rule", self.warning_codes())
        self.ignored = self._as_codes(self.ignored)
        self.selected = self.selected and self._as_codes(self.selected)

    def _as_codes(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset(code for name in names for code in self.warning_codes(name) or [name])

    def _refuse(self, name: str, code: str, known: list[str]) -> None:
        bare = name.removeprefix(f"{BUILTIN}:")
        if bare in self.collect("validators") or bare in self.collect("topology_checkers"):
            message = _("'{name}' is no warning, so it cannot be chosen, ignored or blocked.").format(name=name)
            raise InputError.of(code, message, _("Mend what it reports."))
        message = _("No plugin or rule is called '{name}'.").format(name=name)
        near = nearest(name, known)
        raise InputError.of(code, message, did_you_mean(near) if near else _("`fluidgraph plugins` lists them."))


class _Blaming(partial[Diagnostic]):  # a fraction of the cost of @contextmanager
    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, CRASHES) and not isinstance(error, InputError):
            raise InputError([self(error)]) from error


def _name_of(descriptor: Any) -> str:
    return f"{descriptor.table}.{descriptor.name}" if isinstance(descriptor, Key) else str(descriptor.name)


def _names(names: Iterable[str]) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names)


def _conflict(name: str, plugins: list[str]) -> Diagnostic:
    return Diagnostic(
        "plugin_conflict",
        "error",
        _("Several plugins claim the name '{name}': {plugins}.").format(name=name, plugins=listing(plugins)),
        suggestion=_("Uninstall or block all but one, or block the one name as in --block PLUGIN:NAME."),
        context={"name": name, "plugins": plugins},
    )


def _wrapper(plugin: str) -> Diagnostic:
    message = _("The plugin '{plugin}' wraps a hook, but hooks only return descriptors.").format(plugin=plugin)
    advice = _("Remove wrapper=True from its @hookimpl, or block the plugin.")
    return Diagnostic("internal_error", "error", message, suggestion=advice, context={"plugin": plugin})


def _undeclared(plugin: str, hook: str, declared: list[str]) -> Diagnostic:
    message = _("The plugin '{plugin}' implements {hook}, which no plugin declares.").format(plugin=plugin, hook=hook)
    near = nearest(hook.removeprefix(_HOOK), [name.removeprefix(_HOOK) for name in declared])
    advice = _("Install the plugin that declares it, or mark it @hookimpl(optionalhook=True).")
    advice = did_you_mean([_HOOK + name for name in near]) if near else advice
    return Diagnostic("internal_error", "error", message, suggestion=advice, context={"plugin": plugin, "hook": hook})
