"""Formats that one app reads and the other must know when it is given them by mistake."""

import re

_QRELS_LINE = re.compile(r"\s*([^\s,]*\d[^\s,]*[\s,]+\d(\.\d)?|[^\s,]+[\s,]+Q?0)[\s,]+[^\s,]+[\s,]+-?\d\s*")
_TREC_DOCUMENT = re.compile(r"<DOC>.*?<DOCNO>|<DOC\s[^<>]*\bid=", re.IGNORECASE | re.DOTALL)


def looks_like_qrels(head: str) -> bool:
    lines = [line for line in head[:5000].split("\n")[:-1] if line.strip() and not line.startswith("#")]
    if not all(len(line) < 300 and _QRELS_LINE.fullmatch(line) for line in lines):
        return False
    topics = {line.replace(",", " ").split()[0] for line in lines}
    return len(topics) < len(lines)


def looks_like_trec(head: str) -> bool:
    return _TREC_DOCUMENT.search(head, 0, 5000) is not None
