"""The descriptor of a study, which is also its Python function."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from inspect import Parameter, Signature, cleandoc
from numbers import Integral
from os import PathLike
from typing import Any, Generic, TypeVar

from attrs import field, frozen

from fluidgraph_core import Engine, Network
from fluidgraph_core.language import _
from fluidgraph_core.options import Interface, LoadOptions, Option, check_type, options_of
from fluidgraph_plugins.cancelling import Cancellation
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.studies.results import Result
from fluidgraph_plugins.studies.shared import Options
from fluidgraph_plugins.studies.values import checked_options

R = TypeVar("R", bound=Result, covariant=True)
Declared = TypeVar("Declared", bound=Result)
Chosen = TypeVar("Chosen")

JOB_KEYWORDS = ("engine", "progress", "cancellation")
PARALLEL_KEYWORDS = ("threads", "executor", "checkpoint")
_MEANS: dict[str, tuple[Any, ...]] = {
    "engine": (Engine,),
    "progress": (Callable,),
    "cancellation": (Cancellation,),
    "threads": (int, Integral),
    "executor": (Executor,),
    "checkpoint": (str, PathLike),
}
_TAKEN = (
    *("network", "path", "toml", "case", "scenario_id", "open", "set", "demand_factor", "offset", "limit"),
    *("format", "output", "table", "top", "strict", "scheduler"),
)


@frozen
class AsTool:
    """What a language model is told, where the study's name and docstring do not serve."""

    name: str | None = None
    description: str | None = None
    element: tuple[str, str] | None = None
    """The name and description of an argument that narrows the reply. The result gets it as `Excerpt.element`."""


@frozen(slots=False, eq=False, repr=False)
class Study(Generic[R]):
    """Called with a network, and its options and those of `Job` as keywords, it gives its result."""

    options: type[Any]
    """An attrs class of `option` fields."""
    run: Callable[[Network, Any, Job], R]
    """Its docstring is the help. An indented paragraph in it is an example for the command line."""
    result: type[R]
    title: str | None = field(default=None, kw_only=True)
    """A few words for a menu."""
    positional: tuple[str, ...] = field(default=("scenario",), kw_only=True)
    """The options that Python takes in order after the network. Those that are required follow FILE in a command."""
    parallel: bool = field(default=True, kw_only=True)
    """Whether it works through `Job.map`, so that threads, an executor and a checkpoint have an effect."""
    no_instant: str | None = field(default=None, kw_only=True)
    """Why `at` is refused, if it is."""
    flag_of: tuple[str, str] | None = field(default=None, kw_only=True)
    """Another study, and some help, if the command is a flag of that one's, as `sweep --segments` is."""
    exports: Mapping[str, str] = field(factory=dict, kw_only=True)
    """The help for each further file of its command. `--NAME PATH` calls `result.NAME(path, inputs=...)`."""
    tool: AsTool = field(default=AsTool(), kw_only=True)

    def __attrs_post_init__(self) -> None:
        if taken := sorted(
            self.declared.keys() & {*_TAKEN, *JOB_KEYWORDS, *PARALLEL_KEYWORDS, *options_of(LoadOptions)}
        ):
            raise ValueError(f"the interfaces have an argument of their own called {taken[0]!r}")
        vars(self).update(__doc__=self.description, __name__=self.run.__name__)

    @property
    def name(self) -> str:
        return self.result.study

    @property
    def description(self) -> str:
        return cleandoc(self.run.__doc__ or "")

    @property
    def declared(self) -> dict[str, Option]:
        return options_of(self.options)

    def shown_in(self, interface: Interface) -> dict[str, Option]:
        return {name: option for name, option in self.declared.items() if interface not in option.hidden}

    @property
    def compares(self) -> bool:
        """Whether it can set several scenarios side by side."""
        return "scenario" in self.declared and self.result.is_scored()

    @property
    def __signature__(self) -> Signature:
        def parameter(name: str, kind: Any) -> Parameter:
            option = self.declared.get(name)
            return Parameter(name, kind, default=option and (Parameter.empty if option.required else option.default))

        first = [name for name in self.positional if name in self.declared]
        rest = [name for name in (*self.declared, *self._job_keywords) if name not in first]
        return Signature(
            [
                Parameter("network", Parameter.POSITIONAL_OR_KEYWORD),
                *(parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in first),
                *(parameter(name, Parameter.KEYWORD_ONLY) for name in rest),
            ]
        )

    def __call__(self, network: Network, *positional: Any, **keywords: Any) -> R:
        return self.answer(network, *self.asked(network, *positional, **keywords))

    def asked(self, network: Network, *positional: Any, **keywords: Any) -> tuple[Any, Job]:
        """The options and the job that the arguments of a call come to."""
        values = self.__signature__.bind(network, *positional, **keywords).arguments
        check_type("network", values.pop("network"), Network, _("Give a network, as load() returns it."))
        means = {name: value for name in self._job_keywords if (value := values.pop(name, None)) is not None}
        for name, value in means.items():
            check_type(
                name, value, _MEANS[name], _("Give one of the type {type}.").format(type=_MEANS[name][0].__name__)
            )
        return checked_options(self.options, values, network), Job(**means)

    def answer(self, network: Network, options: Any, job: Job) -> R:
        """For options that `checked_options` has made."""
        with job:
            if isinstance(options, Options):
                network, options = options.applied_to(network, job.engine), options.settled(network, job.engine)
            return self.run(network, options, job)

    def __repr__(self) -> str:
        return f"<Study {self.name!r}>"

    @property
    def _job_keywords(self) -> tuple[str, ...]:
        return (*JOB_KEYWORDS, *(PARALLEL_KEYWORDS if self.parallel else ()))


def study(
    options: type[Chosen], result: type[Declared], **details: Any
) -> Callable[[Callable[[Network, Chosen, Job], Declared]], Study[Declared]]:
    """Make a study of a function. `details` are the further fields of `Study`."""
    return lambda run: Study(options, run, result, **details)
