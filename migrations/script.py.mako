"""${message}"""

from forecast_skill.schema import scripts
from forecast_skill.schema.swap import swap

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    scripts.create_tables(revision, [])


def downgrade() -> None:
    with swap(revision, down_revision):
        scripts.refuse_to_discard()
