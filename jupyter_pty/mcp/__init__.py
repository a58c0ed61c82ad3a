"""The MCP door: tools, resources and prompts, over HTTP and on stdio.

The SDK takes a second to import, so only `server`, `resources`, `prompts` and `stdio` load it.
"""
