"""What a shop's owner teaches: messages, each with the article or the intent that should answer it."""
