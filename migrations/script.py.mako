"""${message}"""

from forecast_skill.schema.swap import swap

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    with swap(down_revision, revision):
        pass  # Changes to tables go here.


def downgrade() -> None:
    with swap(revision, down_revision):
        pass
