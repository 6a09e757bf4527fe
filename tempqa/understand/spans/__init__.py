"""A question as tagged spans, each of which depends on another."""
