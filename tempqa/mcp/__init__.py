"""The tools that an agent gets, by the Model Context Protocol."""
