"""Schedule the work of judging on a machine's cores or on a cluster, and collect the results."""
