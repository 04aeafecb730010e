"""What a release freezes. To release the head revision: python -m tests.support.releases"""

import hashlib
import tomllib

from forecast_skill.db.revisions import MIGRATIONS, SQL, known_revisions
from forecast_skill.schema.snapshots import SNAPSHOTS, as_snapshot, read_folder


def checksums(migrations=MIGRATIONS):
    """Of every file of the revisions up to the last snapshot."""
    last = max((path.stem for path in (migrations / "snapshots").glob("*.sql")), default="")
    found = {}
    for pattern in ("versions/*.py", "tables/*/*.sql", "snapshots/*.sql"):
        for path in sorted(migrations.glob(pattern)):
            name = path.relative_to(migrations)
            if name.parts[1][:4] <= last:
                text = path.read_text("utf-8")
                found[name.as_posix()] = hashlib.sha256(text.encode()).hexdigest()
    return found


def released(migrations=MIGRATIONS):
    return tomllib.loads((migrations / "released.toml").read_text("utf-8"))


def changed_since_release(migrations=MIGRATIONS):
    differences = released(migrations).items() ^ checksums(migrations).items()
    return sorted({name for name, _ in differences})


def release():
    """Refuses a head that has its snapshot, and changes no checksum."""
    with (SNAPSHOTS / f"{known_revisions()[-1]}.sql").open("x", encoding="utf-8") as snapshot:
        snapshot.write(as_snapshot(read_folder(SQL)))
    known = released()
    with (MIGRATIONS / "released.toml").open("a", encoding="utf-8") as file:
        file.writelines(
            f'"{name}" = "{digest}"\n' for name, digest in checksums().items() if name not in known
        )


if __name__ == "__main__":
    release()
