"""A stand-in for the model of each agent. It makes the calls that it is given, turn by turn."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def events(*all_of_them):
    return "".join(
        (f"event: {each['type']}\n" if "type" in each else "") + f"data: {json.dumps(each)}\n\n"
        for each in all_of_them
    )


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)


class Anthropic:
    def reply(self, calls):
        blocks = [
            (
                {"type": "tool_use", "id": id, "name": f"mcp__jupyter-pty__{tool}", "input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(arguments)},
            )
            for id, tool, arguments in calls
        ] or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})]
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": f"msg_{calls and calls[0][0]}",
            "role": "assistant",
            "content": [],
            "usage": usage,
        }
        stream = [{"type": "message_start", "message": message}]
        for index, (block, delta) in enumerate(blocks):
            stream += [
                {"type": "content_block_start", "index": index, "content_block": block},
                {"type": "content_block_delta", "index": index, "delta": delta},
                {"type": "content_block_stop", "index": index},
            ]
        end = {"stop_reason": "tool_use" if calls else "end_turn"}
        return events(
            *stream,
            {"type": "message_delta", "delta": end, "usage": usage},
            {"type": "message_stop"},
        )

    def results(self, request):
        return {
            part["tool_use_id"]: text_of(part["content"])
            for message in request["messages"]
            for part in message["content"]
            if isinstance(part, dict) and part["type"] == "tool_result"
        }


class Responses:
    def reply(self, calls):
        items = [
            {
                "type": "function_call",
                "call_id": id,
                "namespace": "mcp__jupyter_pty",
                "name": tool,
                "arguments": json.dumps(arguments),
            }
            for id, tool, arguments in calls
        ] or [
            {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": "Done."}],
            }
        ]
        return events(
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"id": "1"}},
        )

    def results(self, request):
        return {
            item["call_id"]: text_of(item["output"])
            for item in request["input"]
            if item.get("type") == "function_call_output"
        }


class Gemini:
    def reply(self, calls):
        parts = [
            {"functionCall": {"id": id, "name": f"mcp_jupyter-pty_{tool}", "args": arguments}}
            for id, tool, arguments in calls
        ] or [{"text": "Done."}]
        content = {"role": "model", "parts": parts}
        return events({"candidates": [{"content": content, "finishReason": "STOP"}]})

    def results(self, request):
        return {
            result["id"]: "".join(result["response"].values())
            for message in request["contents"]
            for part in message["parts"]
            if (result := part.get("functionResponse"))
        }


class ChatCompletions:
    def reply(self, calls):
        listed = [
            {
                "index": index,
                "id": id,
                "type": "function",
                "function": {"name": f"jupyter-pty_{tool}", "arguments": json.dumps(arguments)},
            }
            for index, (id, tool, arguments) in enumerate(calls)
        ]
        delta = {"tool_calls": listed} if calls else {"content": "Done."}
        choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if calls else "stop"}
        return events({"choices": [choice]}) + "data: [DONE]\n\n"

    def results(self, request):
        return {
            message["tool_call_id"]: text_of(message["content"])
            for message in request["messages"]
            if message["role"] == "tool"
        }


class Model(ThreadingHTTPServer):
    """Each turn is a list of `(tool, arguments)`, which it asks for at once."""

    def __init__(self, api, turns):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api, self.requests = api, []
        self.turns = [
            [(f"call_{turn}_{place}", *call) for place, call in enumerate(calls)]
            for turn, calls in enumerate(turns)
        ]
        self._left = iter(self.turns)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        if "run_command" not in json.dumps(request.get("tools")):
            return self.api.reply([])  # It asks for a title, or has started without us.
        self.requests.append(request)
        return self.api.reply(next(self._left, []))

    def told(self):
        """For each turn, what the model was given as the result of each call."""
        results = self.api.results(self.requests[-1])
        return [[results[id] for id, _, _ in calls] for calls in self.turns]


class _Handler(BaseHTTPRequestHandler):
    """It is the agents' proxy too, and passes nothing on."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(self.server.answer(request).encode())

    def log_message(self, *arguments):
        pass
