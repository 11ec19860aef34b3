"""The hooks around the model and the tools. `kefu.assembly` chooses them, and puts them in order."""
