"""A user's `ChatAnthropic`, with its prompts marked for the cache. It is imported only when one is passed in."""

from typing import Any

from langchain_anthropic import ChatAnthropic
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig

from kefu.models.cache_marks import CACHE_CONTROL, EPHEMERAL, end_of_shared_prefix, has_marks, is_review, marked
from kefu.models.schemas import as_messages


class CachingAnthropic(ChatAnthropic):
    """Adds cache marks to each request, unless the user or their middleware has set any."""

    def invoke(self, input: LanguageModelInput, config: RunnableConfig | None = None, **options: Any) -> AIMessage:
        messages, options = self._with_marks(as_messages(input), config, options)
        return super().invoke(messages, config, **options)

    async def ainvoke(
        self, input: LanguageModelInput, config: RunnableConfig | None = None, **options: Any
    ) -> AIMessage:
        messages, options = self._with_marks(as_messages(input), config, options)
        return await super().ainvoke(messages, config, **options)

    def _with_marks(
        self, messages: list[BaseMessage], config: RunnableConfig | None, options: dict[str, Any]
    ) -> tuple[list[BaseMessage], dict[str, Any]]:
        if CACHE_CONTROL in options | self.model_kwargs or has_marks(*(message.content for message in messages)):
            return messages, options
        review = is_review(config)
        end = end_of_shared_prefix(len(messages), review=review)
        messages[end] = messages[end].model_copy(update={"content": marked(messages[end].content)})
        return messages, options if review else options | {CACHE_CONTROL: EPHEMERAL}
