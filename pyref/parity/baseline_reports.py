"""A baseline's check as JSON and as JUnit XML, for a CI service."""

import json
import re
from dataclasses import replace
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pyref.parity.baselines import BaselineCheck
from pyref.parity.comparison import Check, Comparison
from pyref.parity.references import json_number

FORMAT_VERSION = 1
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def check_as_json(check: BaselineCheck) -> str:
    comparison = check.comparison or Comparison("", "", [])
    first = comparison.first_divergence
    content = {
        "format_version": FORMAT_VERSION,
        "baseline": str(check.path),
        "passed": check.passed,
        "status": check.status,
        "summary": str(check),
        "changed_inputs": check.changed_inputs,
        "environment_changes": check.moved,
        "first_divergence": first and _entry(first),
        "cause": comparison.cause,
        "checks": list(map(_entry, comparison.checks)),
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _entry(check: Check) -> dict[str, object]:
    return {
        **check.key._asdict(),
        "stage": check.stage,
        "level": check.level,
        "passed": check.passed,
        "largest_difference": json_number(check.largest_difference),
        "allowed": json_number(check.allowed),
        "fault": check.fault,
    }


def check_as_junit(check: BaselineCheck) -> str:
    """One test case for the inputs, and one for each stage of each step."""
    comparison = check.comparison
    if comparison is None:
        faults = [("baseline", str(check))]
    else:
        faults = [("inputs", "; ".join(check.changed_inputs))]
        failing = set(comparison.failures)
        for (step, stage), checks in groupby(comparison.checks, lambda c: (c.key.step, c.stage)):
            failed = [each for each in checks if each in failing]
            alone = replace(comparison, checks=failed)
            if comparison.first_divergence not in failed:
                alone = replace(alone, cause=None)
            faults.append((f"{step}: {stage}", str(alone) if failed else ""))

    failures = sum(bool(fault) for _, fault in faults)
    counts = {"tests": str(len(faults)), "failures": str(failures), "errors": "0"}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name=check.path.name)
    for name, fault in faults:
        case = SubElement(suite, "testcase", classname=check.path.stem, name=name)
        if fault:
            SubElement(case, "failure", message=fault, type=check.status.value).text = fault
    SubElement(suite, "system-out").text = str(check)
    indent(root)
    return _NOT_IN_XML.sub("\ufffd", tostring(root, "utf-8", xml_declaration=True).decode()) + "\n"
