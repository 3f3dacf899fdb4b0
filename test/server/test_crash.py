"""Committed bitmaps and their indexes survive a killed server."""

from sample_table import (
    add_samples,
    all_samples,
    check_indexes,
    create_samples,
    index_samples,
    sound_samples,
)

from harness import Server


def test_recovery(installation):
    with Server(installation) as server:
        db = server.connect()
        db.execute("CREATE EXTENSION roaringbitmap")
        create_samples(db)
        add_samples(db)
        index_samples(db)
        db.execute("CHECKPOINT")

        uncommitted = server.connect()
        uncommitted.execute("BEGIN; UPDATE samples SET narrow = narrow | 1, wide = '{}'")
        add_samples(db, 100)  # whose commits also write out the log of that update
        db.execute("""
            UPDATE samples SET members = members[2:], narrow = narrow - members[1],
                               wide = wide - members[1]::bigint
            WHERE id > 100""")
        server.kill()
        db.close()
        uncommitted.close()

        server.start()
        assert "redo starts" in server.log()
        with server.connect() as db:
            assert sound_samples(db) == all_samples(0, 100)
            check_indexes(db)
            db.execute("VACUUM samples")
            check_indexes(db)
