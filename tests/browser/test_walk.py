"""WALK_MINUTES makes the walk as long as that, and WALK_SEED takes another."""

import os
import time

from tests.browser.walk import Walk

MOVES = 80


def test_a_random_walk_loses_no_key_and_leaves_no_difference(start_server, new_desk):
    server = start_server()
    walk = Walk(server, new_desk(server.url), int(os.environ.get("WALK_SEED", 0)))
    deadline = time.monotonic() + 60 * float(os.environ.get("WALK_MINUTES", 0))
    while walk.moves.total() < MOVES or time.monotonic() < deadline:
        walk.move()
    walk.settle()
    landed = walk.landings()
    print(dict(walk.moves), len(walk.meant), "forms typed")
    assert len(walk.meant) > 30
    assert "toomany" not in landed
    wanted = {f: place for f, place in walk.meant.items() if f in landed or f not in walk.refused}
    assert {form: landed.get(form) for form in wanted} == wanted
