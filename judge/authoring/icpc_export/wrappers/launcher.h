/* Runs the problem's own program in this process, by the package format's convention.
 *
 * The main file describes the program with these macros, then includes this file and the sources:
 *   LAUNCHER_VALIDATOR, LAUNCHER_CHECKER or LAUNCHER_INTERACTOR
 *   LAUNCHER_TESTLIB   it uses testlib's convention
 *   LAUNCHER_PAIR      a checker reads what the interactor has written
 *   LAUNCHER_DATA      one of the files that it opens by a relative path
 *
 * A testlib program that gives points gets two flags, WORTH and MOST. WORTH is the score of a right
 * output. MOST is what the program gives such an output, or 0 if its points do not count.
 *
 * Nothing here knows testlib.h itself: only arguments, exit codes and standard error. Headers are
 * included sparingly, as their names could collide with the program's.
 */
#ifndef ONLINE_JUDGE
#define ONLINE_JUDGE 1
#endif
#include <stdio.h>
#include <stdlib.h>
#if defined(LAUNCHER_TESTLIB) && !defined(LAUNCHER_VALIDATOR)
#define LAUNCHER_TRANSLATES
#endif
#if defined(LAUNCHER_TRANSLATES) || defined(LAUNCHER_DATA)
#include <string.h>
#endif
#if defined(LAUNCHER_PAIR) || defined(LAUNCHER_DATA)
#include <fcntl.h>
#include <setjmp.h>
#include <unistd.h>
#endif
#if defined(LAUNCHER_TRANSLATES) && defined(LAUNCHER_INTERACTOR)
#include <signal.h>
#endif
#ifdef __cplusplus
#include <cstdlib>
#ifdef LAUNCHER_TRANSLATES
#include <iostream>
#endif
#endif

enum { LAUNCHER_FAILED = 1, LAUNCHER_RIGHT = 42, LAUNCHER_WRONG = 43 };

typedef int (*launcher_entry)(int, char **);
static launcher_entry launcher_first(void);
static int launcher_code, launcher_is_ending;

#if defined(LAUNCHER_TRANSLATES) || defined(LAUNCHER_DATA)
__attribute__((unused)) static char *launcher_path(const char *folder, const char *name) {
    char *path = (char *)malloc(strlen(folder) + strlen(name) + 2);
    sprintf(path, "%s/%s", folder, name);
    return path;
}
#endif

#ifdef LAUNCHER_TRANSLATES
static char *launcher_arguments[5], *launcher_message, *launcher_score;
static double launcher_worth = -1, launcher_most, launcher_share;

static void launcher_reopen(const char *path, const char *mode, FILE *stream) {
    if (!freopen(path, mode, stream)) _Exit(LAUNCHER_FAILED);
}

/* Returns the number after "points ", or -1 if there is none. */
static double launcher_points(const char *word) {
    char *end;
    if (!word || word[7] < '0' || word[7] > '9') return -1;
    double points = strtod(word + 7, &end);
    return strchr(" \t\r\n", *end) ? points : -1;
}

static int launcher_verdict(void) {
    int code = launcher_code, partial;
    double points = -1, points_within_line = -1;
    char line[4096];
    FILE *said = fopen(launcher_message, "rb");
    while (said && fgets(line, sizeof line, said)) {
        if (sscanf(line, "partially correct (%d)", &partial) == 1)
            if (partial == code || partial == code - 50) return LAUNCHER_FAILED;
        const char *word = strstr(line, "points ");
        if (points < 0 && word == line) points = launcher_points(word);
        if (points_within_line < 0) points_within_line = launcher_points(word);
    }
    if (said) fclose(said);
    launcher_share = 1;
    if (code == 0) return LAUNCHER_RIGHT;
    if (code == 1 || code == 2 || code == 4 || code == 8) return LAUNCHER_WRONG;
    if (points < 0) points = points_within_line;
    if (code != 7 || points < 0) return LAUNCHER_FAILED;
    if (points == 0) return LAUNCHER_WRONG;
    const double rounding = 1 + 1e-5; /* C++ prints six digits */
    double share = launcher_most > 0 ? points / launcher_most : 1;
    if (launcher_worth < 0 || share > rounding) return LAUNCHER_FAILED;
    if (share * rounding < 1) launcher_share = share;
    return LAUNCHER_RIGHT;
}

static void launcher_prepare(int count, char **words) {
    if (count < 4) _Exit(LAUNCHER_FAILED);
    char *output = launcher_path(words[3], "output.tmp");
    launcher_message = launcher_path(words[3], "judgemessage.txt");
    launcher_score = launcher_path(words[3], "score.txt");
    if (count > 5) launcher_worth = atof(words[4]), launcher_most = atof(words[5]);
    launcher_arguments[0] = words[0], launcher_arguments[1] = words[1];
    launcher_arguments[2] = output, launcher_arguments[3] = words[2];
    FILE *copy = fopen(output, "wb");
    if (!copy) _Exit(LAUNCHER_FAILED);
#ifdef LAUNCHER_CHECKER
    static char piece[1 << 16];
    for (size_t size; (size = fread(piece, 1, sizeof piece, stdin)) > 0;)
        if (fwrite(piece, 1, size, copy) != size) _Exit(LAUNCHER_FAILED);
    if (fclose(copy)) _Exit(LAUNCHER_FAILED);
    launcher_reopen(output, "rb", stdin);
#else
    fclose(copy);
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
#endif
    launcher_reopen(launcher_message, "wb", stderr);
    setvbuf(stderr, NULL, _IONBF, 0);
}
#endif

static void launcher_flush(void) {
#if defined(__cplusplus) && defined(LAUNCHER_TRANSLATES)
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(NULL);
}

/* This runs last, because a destructor in testlib can still change the exit code. */
__attribute__((noreturn)) static void launcher_conclude(void) {
    launcher_flush();
#ifdef LAUNCHER_TRANSLATES
    int verdict = launcher_verdict();
    remove(launcher_arguments[2]);
    if (verdict == LAUNCHER_RIGHT && launcher_worth >= 0) {
        FILE *score = fopen(launcher_score, "wb");
        if (!score) _Exit(LAUNCHER_FAILED);
        fprintf(score, "%.9f\n", launcher_worth * launcher_share);
        fclose(score);
    }
    _Exit(verdict);
#elif defined(LAUNCHER_TESTLIB)
    _Exit(launcher_code == 0 ? LAUNCHER_RIGHT : LAUNCHER_WRONG);
#elif defined(LAUNCHER_VALIDATOR)
    _Exit(launcher_code == 0 ? LAUNCHER_RIGHT : launcher_code);
#else
    _Exit(launcher_code);
#endif
}

#ifdef LAUNCHER_PAIR
static launcher_entry launcher_second(void);
static jmp_buf launcher_checked;
static int launcher_has_begun_check, launcher_is_checking;

/* This is registered with atexit between the two programs' static objects. So it runs after the
 * interactor's objects are destroyed (which closes its output), but before the checker's are. */
static void launcher_check(void) {
    if (launcher_has_begun_check++) return;
    launcher_flush();
    if (launcher_verdict() != LAUNCHER_RIGHT || launcher_share < 1) launcher_conclude();
    /* Wait for the submission to end, so that its crash counts before the checker's verdict. */
    dup2(2, 1);
    for (char piece[4096]; read(0, piece, sizeof piece) > 0;) continue;
    dup2(open(launcher_arguments[2], O_RDONLY), 0);
    launcher_reopen(launcher_message, "wb", stderr);
    launcher_is_checking = 1;
    if (!setjmp(launcher_checked)) {
        launcher_entry volatile entry = launcher_second();
        launcher_code = entry(4, launcher_arguments);
    }
    launcher_is_checking = 0;
}
#define LAUNCHER_SECOND(name) \
    static launcher_entry launcher_second(void) { return (launcher_entry)name; } \
    static const auto launcher_between = atexit(launcher_check);
#endif

__attribute__((noreturn)) static void launcher_quit(int code) {
    launcher_code = code;
#ifdef LAUNCHER_PAIR
    if (launcher_is_checking) longjmp(launcher_checked, 1);
    launcher_check();
#endif
    launcher_conclude();
}

__attribute__((noreturn)) static void launcher_exit(int code) {
    if (launcher_is_ending++) launcher_quit(code);
    launcher_code = code;
    exit(code);
}

/* If the program ended without launcher_exit, as a library can, its exit code is unknown. */
static void launcher_last(void) {
    if (!launcher_is_ending) _Exit(LAUNCHER_FAILED);
    launcher_conclude();
}

__attribute__((constructor(101))) static void launcher_earliest(void) { atexit(launcher_last); }

int main(int count, char **words) {
#ifdef LAUNCHER_DATA
    if (access(LAUNCHER_DATA, R_OK)) {
#ifndef LAUNCHER_VALIDATOR
        for (int i = 1; i <= 3 && i < count; i++)
            if (words[i][0] != '/') words[i] = launcher_path(getcwd(NULL, 0), words[i]);
#endif
        char *home = launcher_path(words[0], ""), *end = home + strlen(words[0]);
        while (end > home && end[-1] != '/') end--;
        *end = 0;
        if (chdir(home)) _Exit(LAUNCHER_FAILED);
    }
#endif
#ifdef LAUNCHER_TRANSLATES
    launcher_prepare(count, words);
    count = 4, words = launcher_arguments;
#endif
    launcher_entry volatile entry = launcher_first(); /* it may take no arguments, like any main */
    launcher_exit(entry(count, words));
}

#define LAUNCHER_FIRST(name) \
    static launcher_entry launcher_first(void) { return (launcher_entry)name; }

/* A header that is included later may declare _exit, so its replacement must not be static. */
#ifdef __cplusplus
extern "C"
#endif
__attribute__((noreturn)) void launcher_quit_at_once(int code) { launcher_quit(code); }

#ifdef __cplusplus
namespace std {
using ::launcher_exit;
using ::launcher_quit;
}
#endif
#define main launcher_main
#define exit launcher_exit
#define quick_exit launcher_quit
#define _Exit launcher_quit
#define _exit launcher_quit_at_once
