"""How large a file may be. Readers check these before they allocate."""

MAX_BYTES = 256 * 2**20  # after unpacking; the largest networks of the bnlearn repository are under 10 MiB
MAX_VARIABLES = 1_000_000
MAX_STATES = 5_000_000  # over all variables
MAX_CELLS = 2**26  # over all tables: 512 MiB of doubles
MAX_NESTING = 100  # blocks or XML elements
MAX_TAGS = 2**24  # of XML, whose tree takes far more memory than its text
MAX_PASTED = 4_000_000  # characters

TOO_DEEP = f"the file is over the limit of {MAX_NESTING} levels of nesting."
