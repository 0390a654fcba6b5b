"""The fork server. It runs in the contestant's interpreter: Python 3.8, standard library only.

Every import here is paid for at start-up and in each fork, so there are few, and where a module
has a C core (`_socket`, `_signal`) that is taken alone.
"""
