"""`react-json`: a thought, then one JSON object."""

import json

from kefu_graphs.strategies.parsing import Parsed, parse_json_step
from kefu_graphs.strategies.react import ReAct
from kefu_graphs.toolset import Toolset


class ReActJson(ReAct):
    name = "react-json"
    action_form = 'Thought: {thought}\n{{"action":"{tool}","action_input":{args}}}'
    answer_form = 'Thought: {thought}\n{{"action":"Final Answer","action_input":"{text}"}}'

    def _parse_step(self, text: str, tools: Toolset) -> Parsed:
        return parse_json_step(text, tools.names)

    def _escaped(self, reply: str) -> str:
        return json.dumps(reply, ensure_ascii=False)[1:-1]
