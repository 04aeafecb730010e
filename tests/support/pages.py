"""The report, parsed."""

import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


class Page(HTMLParser):
    """The elements, the text, and the cells of each table row."""

    def __init__(self, html):
        super().__init__()
        self.html, self.elements, self.rows, self._text = html, [], [], []
        self._in_cell = False
        self.feed(html)
        self.text = " ".join("".join(self._text).split())
        self.rows = [[" ".join(cell.split()) for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self._text.append(data)
        if self._in_cell:
            self.rows[-1][-1] += data

    def row(self, name):
        return next(row for row in self.rows if name in row)

    @property
    def advice(self):
        """Name, action and reasons, for each piece of it."""
        item = r'<li><b class="name">(.*?)</b>\s*<b [^>]*>(.*?)</b>(.*?)</li>'
        return [[Page(part).text for part in li] for li in re.findall(item, self.html, re.DOTALL)]

    def plot(self, label):
        (found,) = (a for _, a in self.elements if label in (a.get("alt"), a.get("id")))
        uri = found.get("src") or found["href"]
        return ElementTree.fromstring(base64.b64decode(uri.partition(",")[2]))


def report(db, *options):
    return Page(db.run("report", "-o", "-", *options).stdout)


def markers(svg):
    """Colour and place of each dot."""
    fills = (
        (re.search(r"fill: (#\w+)", use.get("style", "")), use) for use in svg.iter(SVG + "use")
    )
    return [(fill[1], float(use.get("x")), float(use.get("y"))) for fill, use in fills if fill]


def numbers(text):
    return set(re.findall(r"[+-]?\d+(?:\.\d+)?(?:e[+-]\d+)?", text))
