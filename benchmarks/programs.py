"""Lights Out as students write it. Renaming `guess` makes each student's source different."""

from benchmarks.bench import FOO

PLAIN = FOO.read_text()
IMPORTING = "import collections, dataclasses, fractions, heapq, random, re, typing\n" + PLAIN
NUMPY = "import numpy\n" + PLAIN
FOREVER = "guess = 0\nwhile True:\n    guess += 1\n"
FLOATS = """\
guess = int(input())
print("\\n".join(f"{(guess + n) / 7:.9f}" for n in range(100_000)))
"""
CPP = """\
#include <bits/stdc++.h>
using namespace std;
int main() {
    int count;
    cin >> count;
    for (int number = 1; number <= count; number++) {
        vector<int> board(5);
        for (int &row : board)
            for (int i = 0, light; i < 6 && cin >> light; i++) row = 2 * row + light;
        for (int guess = 0; guess < 64; guess++) {
            vector<int> presses;
            int above = 0, row = guess;
            for (int lights : board) {
                presses.push_back(row);
                above = exchange(row, (lights ^ above ^ row ^ row << 1 ^ row >> 1) & 63);
            }
            if (row) continue;
            cout << "PUZZLE #" << number << "\\n";
            for (int press : presses)
                for (int i = 5; i >= 0; i--) cout << (press >> i & 1) << (i ? " " : "\\n");
            break;
        }
    }
}
"""
JAVA = """\
import java.util.*;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        for (int number = 1; number <= count; number++) {
            int[] board = new int[5];
            for (int i = 0; i < 30; i++) board[i / 6] = 2 * board[i / 6] + in.nextInt();
            for (int guess = 0; guess < 64; guess++) {
                List<Integer> presses = new ArrayList<>();
                int above = 0, row = guess;
                for (int lights : board) {
                    presses.add(row);
                    int below = (lights ^ above ^ row ^ row << 1 ^ row >> 1) & 63;
                    above = row;
                    row = below;
                }
                if (row != 0) continue;
                System.out.println("PUZZLE #" + number);
                for (int press : presses)
                    for (int i = 5; i >= 0; i--)
                        System.out.print((press >> i & 1) + (i > 0 ? " " : "\\n"));
                break;
            }
        }
    }
}
"""
FORKING_LOOP = """\
import glob, os, sys
output = os.memfd_create("")
for program in sys.argv[1:-1]:
    source = open(program).read()
    exec("\\n".join(line for line in source.splitlines() if line.startswith("import ")), {})
    code = compile(source, "", "exec")
    for path in glob.glob(sys.argv[-1] + "/*.in"):
        if not os.fork():
            os.dup2(os.open(path, os.O_RDONLY), 0)
            os.dup2(output, 1)
            exec(code, {})
            sys.stdout.flush()
            os._exit(0)
        assert not os.wait()[1]
"""
"""The floor for Python: programs on a folder of cases, with no limit, sandbox or comparison."""
