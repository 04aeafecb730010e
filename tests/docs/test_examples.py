"""The manual's SQL and Python run, print what the manual shows, and cover the schema."""

import doctest
import re

import pytest

from tests.docs.examples import PAGES, fill, with_real_output
from tests.support.office import ROOT

OBJECTS = """
    SELECT proname AS name FROM pg_proc WHERE pronamespace = 'skill'::regnamespace
    UNION
    SELECT relname FROM pg_class
    WHERE relnamespace = 'skill'::regnamespace AND relkind IN ('r', 'v')"""


@pytest.mark.parametrize(
    "path",
    [pytest.param(p, id=p.name, marks=[pytest.mark.slow] * (p.stem == "agents")) for p in PAGES],
)
def test_every_sql_block_runs_and_prints_what_the_page_shows(server, path):
    page = path.read_text("utf-8")
    assert page == with_real_output(server, page), "see tests/docs/examples.py"


def test_the_python_examples_print_what_the_page_shows(db, tmp_path, monkeypatch):
    fill(db)
    monkeypatch.setenv("DATABASE_URL", db.url)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    examples = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "page", None, 0)
    assert doctest.DocTestRunner().run(examples) == (0, page.count(">>> "))


def test_a_stale_output_and_a_broken_block_are_caught(server):
    page = "```sql\nSELECT count(*) AS n FROM skill.leaderboard;\n```\n\n```text\n{}```\n"
    assert with_real_output(server, page.format("stale\n")) == page.format(" n\n---\n 3\n")
    with pytest.raises(AssertionError, match=r"skill\.missing"):
        with_real_output(server, "- In a list:\n\n  ```sql\n  TABLE skill.missing;\n  ```\n")


def test_the_grafana_queries_run_as_an_analyst(server, db):
    fill(db)
    db.run("grant", reader := server.role(), "--as=analyst")
    page = (ROOT / "docs" / "queries.md").read_text("utf-8")
    # As Grafana's manual expands it.
    page = re.sub(r"\$__timeFilter\((\w+)\)", r"\1 BETWEEN '2020-01-01Z' AND now()", page)
    with server.session(db, reader) as grafana:
        board, weights = map(grafana.rows, re.findall(r"(?s)```pgsql\n(.*?)```", page))
    assert [row.forecaster for row in board] == ["ai_agent", "climatology", "monte_carlo"]
    assert [(row.metric, row.weight) for row in weights] == [("ai_agent", 1)]


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_every_link_leads_to_a_file_and_a_heading(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        page = (path.parent / (target or path.name)).read_text("utf-8", "replace")
        headings = re.findall(r"(?m)^#+ (.*)", page)
        anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
        assert anchor in ("", *anchors), target


def test_the_reference_lists_every_public_object_and_no_other(db):
    reference = (ROOT / "docs" / "sql.md").read_text("utf-8")
    public = {row.name for row in db.rows(OBJECTS) if not row.name.startswith("_")}
    assert set(re.findall(r"^\| `([a-z_]+)[`(]", reference, re.MULTILINE)) == public
