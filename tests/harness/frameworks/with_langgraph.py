import stand_in
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *_, **options):
        text = str(messages[-1].text)
        if call := stand_in.next_call(text):
            asked = {"name": call[0], "args": call[1], "id": f"call_{len(messages)}"}
            answer = AIMessage("", tool_calls=[asked])
        else:
            answer = AIMessage(text)
        return ChatResult(generations=[ChatGeneration(message=answer)])


stand_in.run(Model(messages=iter(())))
