import stand_in
from pydantic_ai import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel


def respond(messages, _):
    last = messages[-1].parts[-1]
    text = last.model_response_str() if isinstance(last, ToolReturnPart) else str(last.content)
    call = stand_in.next_call(text)
    return ModelResponse(parts=[ToolCallPart(*call) if call else TextPart(text)])


stand_in.run(FunctionModel(respond))
