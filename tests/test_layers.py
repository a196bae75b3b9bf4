"""The includes of the program point one way."""

import graphlib
import re
import unittest

from harness import ROOT

SOURCES = sorted([*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("reducers/**/*.[ch]")])


def name_of(path):
    return str(path.relative_to(ROOT)).removeprefix("src/")


def includes(path):
    return re.findall(r'(?m)^#include "(.+/.+)"', path.read_text())


class Layers(unittest.TestCase):
    def test_includes_point_down_the_table_of_the_manual(self):
        layers = re.findall(r"(?m)^\| `(?:src/)?(\w+)/` \|", (ROOT / "docs/architecture.md").read_text())
        for path in SOURCES:
            own = layers.index(name_of(path).split("/")[0])
            for header in includes(path):
                self.assertGreaterEqual(layers.index(header.split("/")[0]), own, f"{path} includes {header}")

    def test_no_modules_include_each_other(self):
        """A module is a header with the file of its name."""
        uses = {}
        for path in SOURCES:
            module = name_of(path)[:-2]
            uses.setdefault(module, set()).update({header[:-2] for header in includes(path)} - {module})
        self.assertEqual(len(list(graphlib.TopologicalSorter(uses).static_order())), len(uses))
