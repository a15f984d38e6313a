# to_parquet.py IN.jsonl OUT.parquet: writes the documents as pyarrow does by default.
import sys

from pyarrow import json, parquet

parquet.write_table(json.read_json(sys.argv[1]), sys.argv[2])
