"""Following the conversation with no language model: yes and no, intents, references and slots."""
