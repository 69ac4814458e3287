"""A script: lay out the graph on standard input with the named Graphviz program, and print its nodes' positions."""

import json
import sys

import pygraphviz  # type: ignore[import-untyped]

if __name__ == "__main__":
    graph = pygraphviz.AGraph(string=sys.stdin.read())
    graph.layout(sys.argv[1])
    print(json.dumps([[float(part) for part in node.attr["pos"].split(",")] for node in graph.nodes()]))
