import solution

input()
numbers = [int(word) for word in input().split()]
print(solution.largest(numbers))
