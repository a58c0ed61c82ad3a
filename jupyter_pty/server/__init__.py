"""The Jupyter server extension: REST, the stream websocket and MCP, in front of the host."""
