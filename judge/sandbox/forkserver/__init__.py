"""The fork server: a small process that starts each run on a POSIX system by forking itself.

It runs in the contestant's interpreter, so it keeps to Python 3.8 and the standard library. Each
import costs time at start-up and in every fork. So there are few, and a module's C core (`_socket`,
`_signal`) is imported in place of the module.
"""
