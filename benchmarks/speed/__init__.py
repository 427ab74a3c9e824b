"""CPU, delay and memory, each beside its target and its baseline: python -m benchmarks.speed"""
