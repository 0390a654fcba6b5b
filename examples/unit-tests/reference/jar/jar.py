class Jar:
    def __init__(self, capacity):
        self.capacity = capacity
        self.size = 0

    def deposit(self, count):
        if not 0 <= self.size + count <= self.capacity:
            raise ValueError("that does not fit")
        self.size += count

    def withdraw(self, count):
        self.deposit(-count)

    def show(self):
        print("o" * self.size)
