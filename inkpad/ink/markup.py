"""Parses the XML of an ink file, safely."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from inkpad.errors import InkError

DEEPEST = 50


def parse_xml(text: str) -> Element:
    """The root, with the namespace taken off every tag."""
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InkError("it declares XML entities, which are unsafe to expand and which ink never needs") from None
    except ParseError as error:
        raise InkError(f"its XML is broken ({error})") from None
    level = [root]
    for _ in range(DEEPEST):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level for child in element]
    if level:
        raise InkError("its elements nest too deeply")
    return root
