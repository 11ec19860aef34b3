"""`react-json`: a thought, then one JSON object."""

import json

from kefu_graphs.strategies.parsing import Parsed, parse_json_step
from kefu_graphs.strategies.react import ReAct


class ReActJson(ReAct):
    name = "react-json"
    action = 'Thought: {thought}\n{{"action":"{tool}","action_input":{args}}}'
    answer = 'Thought: {thought}\n{{"action":"Final Answer","action_input":"{text}"}}'

    def read(self, text: str) -> Parsed:
        return parse_json_step(text, self._tools.names)

    def _quoted(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=False)[1:-1]
