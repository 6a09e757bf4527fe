"""Where SPARQL runs on this machine. An endpoint is in `kb/remote/`."""
