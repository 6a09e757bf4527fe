"""A store on disk: its folder, its checksums and what it was loaded from."""
