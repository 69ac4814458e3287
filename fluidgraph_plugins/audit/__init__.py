"""Auditing a model: every rule, under a project's settings, less what is waived or known already."""

from fluidgraph_plugins.audit.result import AuditResult
from fluidgraph_plugins.audit.study import audit

__all__ = ["AuditResult", "audit"]
