"""Define each score once, and say what kind of subject a verdict is about."""

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    with swap(down_revision, revision):
        scripts.create_tables(revision, ["standing"])


def downgrade() -> None:
    with swap(revision, down_revision):
        scripts.execute("ALTER TABLE skill._standing DROP COLUMN is_series")
