"""The agent's domains. Each subpackage has a module `domain` that defines `DOMAIN`."""
