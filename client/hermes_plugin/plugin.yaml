name: hermesd
version: 0.1.0
description: Serves the web and browser tools from hermesd, with a browser session for each task.
hooks:
  - on_session_end
provides_hooks:
  - on_session_end
capabilities:
  - tools.override
