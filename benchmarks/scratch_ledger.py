"""Benchmarks make real releases. Importing this keeps them out of the user's own ledger."""

import os
import tempfile

_FOLDER = tempfile.TemporaryDirectory()
os.environ["MEASURING_PRIVACY_LEDGER"] = f"{_FOLDER.name}/ledger.sqlite"
