input()
best = 0
for number in input().split():
    best = max(best, int(number))
print(best)
