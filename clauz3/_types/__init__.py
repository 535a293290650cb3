"""The data that crosses between programs and tools: describing, checking and encoding it."""
