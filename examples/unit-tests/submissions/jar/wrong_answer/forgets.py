class Jar:
    def __init__(self, capacity):
        self.capacity = capacity
        self.size = 0

    def deposit(self, count):
        if self.size + count > self.capacity:
            raise ValueError("too many")
        self.size = count

    def withdraw(self, count):
        if count > self.size:
            raise ValueError("too few")
        self.size -= count

    def show(self):
        print("o" * self.size)
