"""Other inference engines. Each is an entry in catalog.py, a convert_NAME.py and a call_NAME.py."""
