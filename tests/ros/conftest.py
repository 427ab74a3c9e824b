import itertools
import os

import pytest

from support.graph import Listener

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_domains = itertools.count(os.getpid())


@pytest.fixture(autouse=True)
def own_domain(monkeypatch):
    """Keeps each test away from the last one's nodes, and from a robot on the same machine."""
    monkeypatch.setenv("ROS_DOMAIN_ID", str(20 + 20 * (_WORKER % 4) + next(_domains) % 20))


@pytest.fixture
def listener(own_domain):
    listener = Listener()
    yield listener
    listener.close()
