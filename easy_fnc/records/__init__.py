"""What happened in a conversation, in memory and on disk."""
