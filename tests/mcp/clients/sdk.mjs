// Drives a server with the TypeScript SDK: node sdk.mjs MAJOR URL TOKEN COMMAND.
// The first progress notification makes the file `progressed`, for which the command may wait.
import { writeFileSync } from "node:fs";

const [major, url, token, command] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } =
  major === "1"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

const client = new Client({ name: "typescript", version: major });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

const { tools } = await client.listTools();
const request = { name: "run_command", arguments: { command, terminal: "t" } };
const options = { onprogress: () => writeFileSync("progressed", "") };
const ran = await (major === "1"
  ? client.callTool(request, undefined, options)
  : client.callTool(request, options));
const refused = await client.callTool({ name: "read_screen", arguments: { terminal: "none" } });
const { contents } = await client.readResource({ uri: "pty://terminals" });
await client.close();

console.log(
  JSON.stringify({
    tools: tools.map((tool) => tool.name),
    reply: ran.content[0].text,
    refused: refused.isError,
    terminals: contents[0].text,
  }),
);
