"""The MCP server: tools, resources and prompts, over HTTP and on stdio.

The SDK takes a second to import, so only `sdk` and the modules that serve with it load it.
"""
