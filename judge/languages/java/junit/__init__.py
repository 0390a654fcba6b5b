"""Test a Java program with a teacher's JUnit files: build them, list the tests, and run one."""
