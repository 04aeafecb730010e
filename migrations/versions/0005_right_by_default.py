"""Right by default"""

from forecast_skill.schema.swap import swap

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    with swap(down_revision, revision):
        pass  # Changes to tables go here.


def downgrade() -> None:
    with swap(revision, down_revision):
        pass
