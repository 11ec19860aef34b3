"""Run a user's LangChain `AgentMiddleware` as kefu's hooks, inside every guard."""
