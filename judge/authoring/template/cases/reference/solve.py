import sys

if len(sys.argv) < 2:
    sys.exit("Name a file.")
with open(sys.argv[1]) as file:
    lines = [line for line in file if line.strip()]
print(len(lines))
if len(sys.argv) > 2:
    with open(sys.argv[2], "w") as copy:
        copy.writelines(lines)
