import itertools

import stand_in
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

numbers = itertools.count()


def respond(asked):
    last = asked.input[-1]
    shown = last.get("output") or last["content"]
    text = shown if isinstance(shown, str) else "".join(part["text"] for part in shown)
    if call := stand_in.next_call(text):
        return [function_call(*call, call_id=f"call_{next(numbers)}")]
    return [assistant_message(text)]


stand_in.run(ScriptedModel([ModelStep(responder=respond)] * 1000))
