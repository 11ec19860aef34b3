"""Run strategies and models over scenarios, and judge each run by code."""

from kefu.comparison.loading import load_scenarios
from kefu.comparison.report import Comparison
from kefu.comparison.runner import compare
from kefu.comparison.saving import save_scenario
from kefu.comparison.suite import run_tests
from kefu.comparison.summary import Price

__all__ = ["Comparison", "Price", "compare", "load_scenarios", "run_tests", "save_scenario"]
