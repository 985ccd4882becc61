"""Measure what each way of pseudonymizing leaks, and what it costs a model that learns from the result."""
