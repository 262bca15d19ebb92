"""The panel beside the network that explains an answer: its tables, reasons, questions and order."""
