import add_helpers

print(add_helpers.total(input()))
