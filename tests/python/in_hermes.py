"""Drives Hermes's own registry, with no model. Each line of stdin is an expression, answered by a line of JSON."""

import json
import os
import sys

answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)

import model_tools  # noqa: E402
from hermes_cli.config import load_config  # noqa: E402
from hermes_cli.plugins import get_plugin_command_handler, invoke_hook  # noqa: E402, F401
from hermes_cli.tools_config import _get_platform_tools  # noqa: E402
from tools.mcp_tool import discover_mcp_tools, shutdown_mcp_servers  # noqa: E402, F401


def call(task, tool, arguments):
    result = model_tools.handle_function_call(tool, arguments, task_id=task)
    return json.loads(result) if isinstance(result, str) else result


def offered():
    toolsets = sorted(_get_platform_tools(load_config(), "cli"))
    return [tool["function"]["name"] for tool in model_tools.get_tool_definitions(toolsets, quiet_mode=True)]


for line in sys.stdin:
    print(json.dumps(eval(line)), file=answers, flush=True)
shutdown_mcp_servers()
