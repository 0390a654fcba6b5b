// Guess the first row of presses; each light left on forces the press below it.
#include <iostream>

int main() {
    int puzzles;
    std::cin >> puzzles;
    for (int number = 1; number <= puzzles; number++) {
        int board[5] = {}, presses[7] = {};
        for (int cell = 0, light; cell < 30 && std::cin >> light; cell++)
            board[cell / 6] |= light << cell % 6;
        for (presses[1] = 0; presses[1] < 64; presses[1]++) {
            for (int row = 1; row <= 5; row++) {
                int here = presses[row];
                presses[row + 1] = (board[row - 1] ^ presses[row - 1] ^ here ^ here << 1 ^ here >> 1) & 63;
            }
            if (presses[6] == 0) break;
        }
        std::cout << "PUZZLE #" << number << "\n";
        for (int cell = 0; cell < 30; cell++)
            std::cout << (presses[cell / 6 + 1] >> cell % 6 & 1) << (cell % 6 == 5 ? " \n" : " ");
    }
}
