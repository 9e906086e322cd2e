"""One Hermes process may serve several profiles. Each has a home of its own, and so its own daemon, keys and logins."""

from __future__ import annotations

import os
from pathlib import Path

from .bridge import Bridge, Result


class Bridges:
    def __init__(self, installed: Result) -> None:
        self.program: str = installed["hermesctl"]
        self.installed_home = Path(installed["home"]).resolve()
        self.socket: str | None = installed["environment"].get("HERMESD_SOCKET")
        self.configured_browser = os.environ.get("BROWSER_CDP_URL", "").strip()
        self.by_home: dict[Path, Bridge] = {}

    def current(self) -> Bridge:
        """The bridge to the daemon of the profile that Hermes is serving in this thread."""
        home = hermes_home() or self.installed_home
        environment = {"HERMES_HOME": str(home)}
        # A socket that was chosen for one home would lead another profile to that home's daemon.
        if socket := os.environ.get("HERMESD_SOCKET") or self.socket:
            environment["HERMESD_SOCKET"] = socket if home.resolve() == self.installed_home else ""
        return self.by_home.setdefault(home, Bridge(self.program, environment, self.configured_browser, is_interrupted))

    def all(self) -> list[Bridge]:
        return list(self.by_home.values())

    def close_all(self) -> None:
        for bridge in self.all():
            bridge.close_all()


# Neither of these modules is part of Hermes's plugin API, so the plugin must go on working if they move.
def hermes_home() -> Path | None:
    try:
        from hermes_constants import get_hermes_home
    except ImportError:
        return Path(home) if (home := os.environ.get("HERMES_HOME")) else None
    return Path(get_hermes_home())


def is_interrupted() -> bool:
    try:
        from tools.interrupt import is_interrupted as ask_hermes
    except ImportError:
        return False
    return bool(ask_hermes())
