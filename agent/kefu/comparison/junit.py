"""Runs as JUnit XML, which CI services show as test results."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from kefu.comparison.runs import ScenarioRun

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(runs: Sequence[ScenarioRun]) -> str:
    """A run whose model could not be reached is an `error`. Any other that did not pass is a `failure`."""
    errors = sum(bool(run.obstacle) for run in runs if not run.passed)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="kefu",
        tests=str(len(runs)),
        failures=str(sum(not run.passed for run in runs) - errors),
        errors=str(errors),
        time=f"{sum(run.seconds for run in runs):.3f}",
    )
    for run in runs:
        scenario = run.scenario
        case = ElementTree.SubElement(
            suite, "testcase", classname=f"kefu.{scenario.kind}", name=scenario.id, time=f"{run.seconds:.3f}"
        )
        if run.failures:
            first, tag = run.failures[0], "error" if run.obstacle else "failure"
            ElementTree.SubElement(case, tag, type=first.cause, message=str(first)).text = run.explain()
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="unicode")
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_IN_XML.sub("\ufffd", document) + "\n"
