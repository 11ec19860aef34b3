"""WeChat Customer Service (微信客服)."""
