"""Speed, stability and leak measurements. Run `./launch python -m benchmarks --help`."""
