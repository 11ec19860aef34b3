"""What kefu says on channels such as Chatwoot and WeChat, and to staff by e-mail."""
