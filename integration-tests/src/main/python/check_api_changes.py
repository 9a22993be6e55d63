"""Fails if a japicmp report has an incompatible change that is not in the accepted list.

Usage: check_api_changes.py REPORT_XML ACCEPTED_CHANGES
"""

import sys
from pathlib import Path
from xml.etree import ElementTree


def find_incompatible_changes(report: ElementTree.Element) -> set[str]:
    """Returns a line of the form "CLASS[#MEMBER] CHANGE_TYPE" for each incompatible change."""
    classes = report.findall("classes/class")
    assert classes, "The japicmp report has no classes."
    changes = set()
    for api_class in classes:
        for element in api_class.iter():
            name = api_class.attrib["fullyQualifiedName"]
            if "name" in element.attrib:
                name += f"#{element.attrib['name']}"
            for change in element.findall("compatibilityChanges/compatibilityChange"):
                if "false" in (
                    change.attrib["binaryCompatible"],
                    change.attrib["sourceCompatible"],
                ):
                    changes.add(f"{name} {change.attrib['type']}")
    return changes


def main(report_path: str, accepted_path: str) -> None:
    changes = find_incompatible_changes(ElementTree.parse(report_path).getroot())
    rejected = sorted(changes - set(Path(accepted_path).read_text().splitlines()))
    if rejected:
        sys.exit(
            "\n".join([f"Incompatible API changes that are not in {accepted_path}:", *rejected])
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
