import re
import shlex
import subprocess

import pytest

from tests.support.office import spawn

pytestmark = pytest.mark.slow


def test_the_demo_tells_its_story_and_leaves_your_database_alone(bare, tmp_path):
    story = spawn("forecast-skill", "demo", cwd=tmp_path, DATABASE_URL=bare.url).stdout
    for words in ("+0.143", "-0.095", "probation -> promoted", "-> retired"):
        assert words in story
    published = re.search(r"^published +200 +(\S+)", story, re.MULTILINE)[1]
    assert f"The published forecast has a Brier of {published}" in story.split("\n\n")[-1]
    assert max(map(len, story.splitlines())) <= 100
    assert bare.rows("SELECT * FROM pg_stat_user_tables") == []


def test_keep_prints_lines_that_reach_and_remove_the_server():
    *_, psql, removal = spawn("forecast-skill", "demo", "--keep").stdout.splitlines()
    query = [*shlex.split(psql), "-XAtc", "SELECT count(*) FROM skill.leaderboard"]
    try:
        assert subprocess.check_output(query, text=True) == "3\n"
    finally:
        subprocess.run(removal, shell=True, check=True, capture_output=True, cwd="/")
    assert subprocess.run(query, capture_output=True).returncode != 0
