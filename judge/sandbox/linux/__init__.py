"""The sandbox on Linux. It adds confinement and closer measurement to the `posix` package."""
