"""What is released stays as it is, and sql/ has the shape that revisions rely on."""

import re
import shutil
from collections import Counter

import pytest

from forecast_skill.db.revisions import MIGRATIONS, SQL, known_revisions
from forecast_skill.schema.snapshots import SNAPSHOTS, files_at, object_name, read_folder
from tests.support import releases

HEAD = known_revisions()[-1]


def test_no_released_file_has_changed():
    assert releases.changed_since_release() == [], "see docs/contributing.md"


@pytest.mark.parametrize(
    "name",
    [
        *("versions/0001_scoring.py", "tables/0002/series_forecast.sql", "snapshots/0003.sql"),
        *("versions/0004_real_schemas.py", "tables/0004/learned.sql", "snapshots/0004.sql"),
        *("versions/0005_right_by_default.py", "tables/0005/policy.sql", "snapshots/0005.sql"),
    ],
)
def test_editing_or_deleting_a_released_file_is_caught(tmp_path, name):
    copy = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    (copy / name).write_text((copy / name).read_text("utf-8").replace("0", "1", 1) + " ", "utf-8")
    assert releases.changed_since_release(copy) == [name]
    (copy / name).unlink()
    assert name in releases.changed_since_release(copy)


def test_one_revision_at_most_is_unreleased_and_it_installs_the_sql_folder():
    last = max(path.stem for path in SNAPSHOTS.glob("*.sql"))
    assert last in known_revisions()[-2:]
    assert files_at(HEAD) == read_folder(SQL), "the head is released, so run: alembic revision"


def test_each_file_holds_one_object_and_is_named_after_it():
    files = read_folder(SQL)
    for path, text in files.items():
        created = re.findall(r"(?m)^CREATE (?:OR REPLACE )?(?:VIEW|FUNCTION) skill\.(\w+)", text)
        assert set(created) == {object_name(path)}, path
        assert object_name(path).startswith("_") or "OR REPLACE" in text, path
    assert max(Counter(map(object_name, files)).values()) == 1


def test_no_public_function_is_overloaded(db):
    names = db.rows("SELECT proname FROM pg_proc WHERE pronamespace = 'skill'::regnamespace")
    public = [name for (name,) in names if not name.startswith("_")]
    assert len(public) == len(set(public)) > 0
