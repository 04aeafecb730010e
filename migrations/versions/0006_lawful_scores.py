"""Install today's views and functions."""

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass


def downgrade() -> None:
    with swap(revision, down_revision):
        scripts.refuse_to_discard()
