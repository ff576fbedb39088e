"""A scripted model on loopback, in the protocols of Anthropic, OpenAI and Google."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LEAD_TASK, CHILD_TASK, FINAL_ANSWER = "LEAD-TASK please", "CHILD-TASK please", "All finished."
_READ_BY_THE_MODEL = ("system", "systemInstruction", "instructions", "messages", "input", "contents", "tools")


class MockModel(ThreadingHTTPServer):
    """Plays `calls`, each a tool's name and its input, to the lead agent. Others get a final answer."""

    def __init__(self, calls=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls = list(calls)
        #: What the lead agent and the subagents sent, each request as one text.
        self.lead, self.children = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_call(self, request):
        if not request.get("tools"):
            return None
        messages = request.get("messages") or request.get("contents") or request["input"]
        seen = {key: request.get(key) for key in _READ_BY_THE_MODEL}
        asked = json.dumps([message for message in messages if message.get("role") == "user"])
        is_lead = LEAD_TASK in asked
        (self.lead if is_lead else self.children).append(json.dumps(seen, ensure_ascii=False))
        call = self.calls.pop(0) if is_lead and self.calls else None
        return call(request) if callable(call) else call


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call, number = self.server.next_call(request), len(self.server.lead) + len(self.server.children)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        if "chat/completions" in self.path:
            events = [f"data: {json.dumps(_chat(call, number))}", "data: [DONE]"]
        elif "enerateContent" in self.path:
            events = [f"data: {json.dumps(_gemini(call))}"]
        else:
            named = _responses(call, number) if "responses" in self.path else _messages(call, number, request)
            events = [f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}" for kind, data in named]
        self.wfile.write("".join(f"{event}\n\n" for event in events).encode())

    def log_message(self, *_):
        pass


def _messages(call, number, request):
    usage = {"input_tokens": 1, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FINAL_ANSWER}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": [], "usage": usage}
    yield "message_start", {"message": message | {"model": request.get("model")}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield "message_stop", {}


def _responses(call, number):
    text = {"type": "output_text", "text": FINAL_ANSWER}
    item = {"type": "message", "role": "assistant", "id": f"m{number}", "content": [text]}
    if call and isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": f"c{number}", "name": call[0], "input": call[1]}
    elif call:
        namespace, _, name = call[0].rpartition(".")
        item = {
            "type": "function_call",
            "call_id": f"c{number}",
            "name": name,
            "arguments": json.dumps(call[1]),
        }
        item |= {"namespace": namespace} if namespace else {}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield "response.created", {"response": {"id": f"r{number}"}}
    yield "response.output_item.done", {"item": item}
    yield (
        "response.completed",
        {"response": {"id": f"r{number}", "status": "completed", "output": [item], "usage": usage}},
    )


def _chat(call, number):
    delta = {"role": "assistant", "content": None if call else FINAL_ANSWER}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta["tool_calls"] = [{"index": 0, "id": f"c{number}", "type": "function", "function": function}]
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    return {"id": f"r{number}", "object": "chat.completion.chunk", "model": "mock", "choices": [choice]}


def _gemini(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": FINAL_ANSWER}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
