"""The command line. A command imports the engine only when it runs, so that help comes at once."""
