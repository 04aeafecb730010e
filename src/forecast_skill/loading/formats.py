"""What is not CSV: named by its first bytes, with the command that makes CSV of it."""

import re
import shlex

from forecast_skill.errors import Failure
from forecast_skill.loading.request import Request
from forecast_skill.output import printable

# The name of the first file in the archive follows.
_ZIP_OF = rb"PK\x03\x04.{26}"
_EXCEL = "read_excel(sys.argv[1], keep_default_na=False, na_values='')"
_JSON = "read_json(sys.argv[1], dtype=False, precise_float=True{})"
#: The first match wins: how the file begins, what it is, and what reads it in pandas.
_FORMATS = [
    (_ZIP_OF + rb"(\[Content_Types\]|xl/|docProps/|_rels/)", "an Excel workbook (xlsx)", _EXCEL),
    (_ZIP_OF + rb"mimetype.*?spreadsheet", "an OpenDocument spreadsheet (ods)", _EXCEL),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook (xls)", _EXCEL),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive", None),
    (rb"PAR1\x15", "a Parquet file", "read_parquet(sys.argv[1])"),
    (rb'\{\s*"[^\n]*\}\s*\n\{', "JSON Lines", _JSON.format(", lines=True")),
    # A line that starts with a letter would be a header, below a title.
    (rb"""\s*(\[\s*[\[{\]]|\{\s*["}])(?!.*\n[A-Za-z])""", "JSON", _JSON.format("")),
]


def recipe(condition: str, heading: str) -> str:
    return f"If it {condition}, a few lines make it fit: see docs/recipes.md#{heading}"


def refuse_other_formats(beginning: bytes, request: Request) -> None:
    file = shlex.quote(printable("FILE" if request.file == "-" else request.file))
    for signature, name, reader in _FORMATS:
        if re.match(rb"(\xef\xbb\xbf)?" + signature, beginning, re.DOTALL):
            way_out = f"Unpack it, and load the CSV file:\n  python3 -m zipfile -e {file} {file}.d"
            if reader:
                program = f"import sys, pandas; pandas.{reader}.to_csv(sys.stdout, index=False)"
                way_out = f'Make a CSV file of it:\n  python3 -c "{program}" {file} > {file}.csv'
            raise Failure(f"{request.name} is {name}, and only CSV is read", way_out)
