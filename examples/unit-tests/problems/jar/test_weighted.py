import unittest

from gradescope_utils.autograder_utils.decorators import visibility, weight
from jar import Jar


class TestWithdraw(unittest.TestCase):
    def setUp(self):
        self.jar = Jar(10)
        self.jar.deposit(4)

    @weight(25)
    @visibility("visible")
    def test_all(self):
        self.jar.withdraw(4)
        self.assertEqual(self.jar.size, 0)

    @weight(15)
    def test_too_many(self):
        with self.assertRaises(ValueError):
            self.jar.withdraw(5)
