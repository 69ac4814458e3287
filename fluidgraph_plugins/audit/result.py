"""The result of an audit of one model or several, and its report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

from attrs import evolve, field, frozen

from fluidgraph_core import (
    AnalysisResult,
    Diagnostic,
    Engine,
    InputError,
    Network,
    Obstacle,
    RenderOptions,
    Situation,
    Solved,
)
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.tools import Reply
from fluidgraph_plugins.audit.review import Review
from fluidgraph_plugins.audit.waivers import UNMATCHED, unmatched
from fluidgraph_plugins.clock import duration_text
from fluidgraph_plugins.reporting import Column, Display, Figure, Lead, Report, Section, Table, Tone
from fluidgraph_plugins.reporting.joining import Several
from fluidgraph_plugins.reporting.maps import Annotation, Map
from fluidgraph_plugins.reporting.model import labelled
from fluidgraph_plugins.studies import Excerpt, Result

_IDS_FOR_A_MODEL = 10


@frozen(eq=False, repr=False)
class AuditResult(Result):
    reviews: Sequence[Review]
    engine: Engine = field(kw_only=True)

    study: ClassVar[str] = "audit"
    main_table: ClassVar[str] = "findings"

    @cached_property
    def findings(self) -> list[Diagnostic]:
        """Errors and warnings, the likeliest causes first. A fault of a plugin or of a shared file is there once."""
        found = (finding for review in self.reviews for finding in review.findings)
        alike = {(d.code, d.file, d.location, d.line, d.column, d.message): d for d in (*found, *self._unmatched())}
        return list(alike.values())

    @property
    def errors(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    @property
    def passes(self) -> bool:
        return not self.findings

    @property
    def settings(self) -> list[str]:
        """The files whose settings were used."""
        return list(dict.fromkeys(review.settings.file for review in self.reviews if review.settings.file))

    def summary(self) -> dict[str, Any]:
        files = [
            {
                "file": r.file,
                "settings": r.settings.file,
                "run_until": r.run_until,
                "waived": r.waived,
                "known": r.known,
            }
            for r in self.reviews
        ]
        return {
            "study": self.study,
            "schema_version": 1,
            "ok": not self.errors,
            "settings": self.settings,
            "files": files,
        }

    def to_dict(self) -> dict[str, Any]:
        return self.summary() | {name: [d.to_dict() for d in getattr(self, name)] for name in ("errors", "warnings")}

    def to_columns(self, table: str | None = None) -> dict[str, list[Any]]:
        if table not in (None, self.main_table):
            return super().to_columns(table)
        rows = [_row(finding) for finding in self.findings]
        return {key: [row[key] for row in rows] for key in _row(Diagnostic("", "error", ""))}

    def to_reply(self, excerpt: Excerpt) -> Reply:
        def spell(findings: Sequence[Diagnostic]) -> list[dict[str, Any]]:
            rows = map(_row, findings)
            return [
                row | {"elements": row["elements"][:_IDS_FOR_A_MODEL], "count": len(row["elements"])} for row in rows
            ]

        counts = {"error_count": len(self.errors), "warning_count": len(self.warnings), "settings": self.settings}
        conclusion = sentences([self._conclusion(), *notes_on(self.reviews[0])])
        return Reply({"conclusion": conclusion, **counts, "findings": excerpt.page(self.findings, spell=spell)})

    def to_report(self, options: RenderOptions) -> Report:
        if len(self.reviews) > 1:
            return self._report_on_several(options)
        review = self.reviews[0]
        network, analysis = review.network, self._analysis()
        display = Display.of(
            options, network.fluid.density if network else None, network.times.clock_start if network else 0.0
        )
        named = {id(review.findings[place]): elements for place, elements in review.elements.items()}
        numbers = {
            id(finding): [e.number_in(network) for e in dict.fromkeys(named.get(id(finding), ())) if e.kind]
            if network
            else []
            for finding in self.findings
        }
        at: dict[int, list[Diagnostic]] = defaultdict(list)
        for finding in self.findings:
            for number in numbers[id(finding)]:
                at[number].append(finding)
        references = network.graph.references[: len(network.elements)] if network else []
        tables = {
            "findings": _findings_table(self.findings, [[references[k] for k in numbers[id(f)]] for f in self.findings])
        }
        tables |= _element_tables(network, at) if network else {}
        titles = {"findings": _("Findings"), "links": _("Links"), "nodes": _("Nodes")}
        annotations = [_annotation(each, [references[k] for k in numbers[id(each)]]) for each in self.findings]
        return Report(
            _("{network}: audit").format(network=network.name if network else review.file),
            self._conclusion(),
            self._tone(),
            display,
            [
                Section(titles[name], table=table, detail=name != "findings")
                for name, table in tables.items()
                if table.rows
            ],
            tables,
            assumptions=list(notes_on(review)),
            analysis=analysis,
            map=(lambda: Map(analysis, analysis.network, annotations=annotations, heading=_("Findings")))
            if analysis
            else None,
            lead=self._lead(len(at), len(references)),
        )

    def __repr__(self) -> str:
        return f"<AuditResult: {len(self.errors)} errors, {len(self.warnings)} warnings>"

    def _conclusion(self) -> str:
        if not self.findings:
            return _("The rules find nothing to report.")
        return _("Errors: {errors}. Warnings: {warnings}.").format(errors=len(self.errors), warnings=len(self.warnings))

    def _lead(self, concerned: int, total: int) -> Lead:
        errors, warnings, review = len(self.errors), len(self.warnings), self.reviews[0]
        figures = [
            Figure(_("Errors"), errors, tone="bad" if errors else None),
            Figure(_("Warnings"), warnings, tone="warning" if warnings else None),
            Figure(_("Elements concerned"), concerned, of=total),
        ]
        first = next(iter(self.errors or self.findings), None)
        sentence = labelled(_("Look first at this"), first.message) if first else ""
        unexamined = _("Normal running was not examined.") if review.run_until is None else None
        return Lead(_("Audit"), sentence, figures, [unexamined], _("The model has errors") if errors else None)

    def _tone(self) -> Tone:
        return "bad" if self.errors else "warning" if self.findings else "good"

    def _report_on_several(self, options: RenderOptions) -> Report:
        """One table for all. A page opens with the first model's map, and offers the others'."""
        table = _findings_table(self.findings, [finding.context.get("elements", ()) for finding in self.findings])
        drawn = [evolve(self, reviews=[review]) for review in self._with_all_exceptions() if review.network]

        def map_() -> Map:
            first = drawn[0].to_report(options).map
            assert first
            return evolve(first(), beside=drawn[1:])

        return Report(
            _("{network}: audit").format(network=listing([review.file or "" for review in self.reviews], 3)),
            self._conclusion(),
            self._tone(),
            Display.of(options),
            [Section(_("Findings"), table=table)] if self.findings else [],
            {"findings": table},
            assumptions=[labelled(review.file or "", sentences(notes_on(review))) for review in self.reviews],
            map=map_ if drawn else None,
        )

    def _analysis(self) -> AnalysisResult | None:
        review = self.reviews[0]
        if review.network is None:
            return None
        try:
            if review.is_valid:
                return self.engine.solve(Situation(review.network)).result(())
        except InputError:
            pass  # the audit has reported it, and the map needs only the shapes
        return Solved.blocked(Situation(review.network), Obstacle(self._conclusion()), None).result(())

    def _with_all_exceptions(self) -> list[Review]:
        matched = frozenset[str]().union(*(review.matched_exceptions for review in self.reviews))
        return [evolve(review, matched_exceptions=matched) for review in self.reviews]

    def _unmatched(self) -> Iterator[Diagnostic]:
        """The exceptions that name no element of any of the models."""
        rule = self.engine.registry.collect("validators").get(UNMATCHED)
        for review in self._with_all_exceptions():
            if rule and review.is_valid and review.settings.wants(rule, self.engine.registry):
                for code, settings in review.settings.rules.items():
                    for name in (name for name in settings.exceptions if name not in review.matched_exceptions):
                        message = _("'{name}' names no element, so it is no exception to {code}.").format(
                            name=name, code=code
                        )
                        found = unmatched(message, _("Check the spelling against the file."), settings.exceptions[name])
                        yield evolve(found, severity=review.settings.severity(rule))


def notes_on(review: Review) -> Iterator[str]:
    """What was examined, under which settings, and what is not shown."""
    if review.run_until is None:
        yield _("Normal running was not examined.")
    elif review.run_until:
        yield _("Normal running was examined for {duration}.").format(duration=duration_text(review.run_until))
    else:
        yield _("Normal running was examined at one instant.")
    yield from settings_notes(review)


def settings_notes(review: Review) -> Iterator[str]:
    if review.settings.file:
        yield _("Settings: {file}.").format(file=review.settings.file)
    if review.waived:
        yield _("Waived: {count}.").format(count=review.waived)
    if review.known:
        yield _("Known from the baseline: {count}.").format(count=review.known)


def _row(finding: Diagnostic) -> dict[str, Any]:
    said = finding.to_dict()
    keys = ("code", "severity", "message", "suggestion", "file", "line")
    return {key: said[key] for key in keys} | {"elements": list(finding.context.get("elements", ()))}


def _annotation(finding: Diagnostic, references: Sequence[str]) -> Annotation:
    line = _("line {line}").format(line=finding.line) if finding.line else ""
    kind: Literal["error", "warning"] = "error" if finding.severity == "error" else "warning"
    return Annotation(kind, references, finding.message, text=sentences([finding.suggestion, line and f"({line})"]))


def _findings_table(findings: Sequence[Diagnostic], references: Sequence[Sequence[str]]) -> Table:
    columns = [
        Column("elements", _("Elements"), element="either"),
        Column("code", _("Code")),
        Column("severity", _("Severity")),
        Column("line", _("Line"), "count", detail=True),
        Column("message", _("Finding"), "prose"),
        Column("suggestion", _("What to look at"), "prose", detail=True),
        Column("file", _("File"), detail=True, minor=len({finding.file for finding in findings}) < 2),
    ]
    severities = {"error": _("error"), "warning": _("warning")}
    rows = [
        (Several.of(ids), d.code, severities[d.severity], d.line or "", d.message, d.suggestion or "", d.file or "")
        for d, ids in zip(findings, references, strict=True)
    ]
    return Table(columns, rows)


def _element_tables(network: Network, at: dict[int, list[Diagnostic]]) -> dict[str, Table]:
    """A row for each element with a finding, with the words of its first."""
    shared = [
        Column("findings", _("Findings"), "count"),
        Column("codes", _("Codes")),
        Column("first", _("Finding"), "prose"),
    ]
    links, rows = len(network.links), {}
    for number, own in at.items():
        codes = listing([*dict.fromkeys(finding.code for finding in own)], len(own))
        rows[number] = network.elements[number].id, len(own), codes, own[0].message
    return {
        "links": Table([Column("link_id", _("Link"), element="link"), *shared], [rows[k] for k in rows if k < links]),
        "nodes": Table([Column("node_id", _("Node"), element="node"), *shared], [rows[k] for k in rows if k >= links]),
    }
