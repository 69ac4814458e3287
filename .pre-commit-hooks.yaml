- id: fluidgraph-check
  name: fluidgraph check
  description: Report every mistake in network files, without solving them.
  entry: fluidgraph check
  language: python
  files: (?i)\.inp$
  require_serial: true
- id: fluidgraph-audit
  name: fluidgraph audit
  description: Find likely mistakes in models and in their normal running.
  entry: fluidgraph audit
  language: python
  files: (?i)\.inp$
  require_serial: true
