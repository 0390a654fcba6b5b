/* This is linked into a program that has failed, to report on stderr where it fails:
   "judge-check: WHAT ADDRESS...", with the innermost call first. It needs glibc. */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_FRAMES = 48, MAX_READS_AT_END = 10000, NULL_PAGE_BYTES = 4096, FAULTING_FRAME = 2 };

static void *frames[MAX_FRAMES];
static const char *volatile what;
static volatile int exact_frame = -1, first_signal;

static void report(void) {
    static char line[64 + 20 * MAX_FRAMES];
    int size = sprintf(line, "\njudge-check: %s", what);
    /* Subtract 1 from each return address, which may belong to the line after the call. */
    for (int i = 0; i < MAX_FRAMES && frames[i]; i++)
        size += sprintf(line + size, " %lx", (unsigned long)frames[i] - (i != exact_frame));
    line[size++] = '\n';
    write(STDERR_FILENO, line, size);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    /* Walking a damaged stack raises a second signal. Then report the frames found so far. */
    if (!first_signal) {
        int is_null = number == SIGSEGV && info->si_code == SEGV_MAPERR &&
                      (unsigned long)info->si_addr < NULL_PAGE_BYTES;
        what = !is_null ? "signal" : errno == ENOMEM ? "no-memory" : "null";
        first_signal = number;
        exact_frame = FAULTING_FRAME;
        backtrace(frames, MAX_FRAMES);
    }
    report();
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}

static __attribute__((constructor(101))) void watch(void) {
    static char stack[1 << 17];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    stack_t spare = {.ss_sp = stack, .ss_size = sizeof stack};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    void *frame;
    backtrace(&frame, 1); /* the first call loads a library, which is unsafe in a handler */
    sigaltstack(&spare, 0);
    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, 0);
}

static int counted(int result) {
    static int reads_at_end;
    if (result == EOF && ++reads_at_end == MAX_READS_AT_END) {
        what = "end-of-input";
        backtrace(frames, MAX_FRAMES);
        report();
        _exit(1);
    }
    return result;
}

int __wrap_getchar(void) { return counted(getc(stdin)); }

int __wrap_scanf(const char *format, ...) {
    va_list values;
    va_start(values, format);
    int result = vscanf(format, values);
    va_end(values);
    return counted(result);
}

/* glibc's headers give scanf one of these names. */
int __wrap___isoc99_scanf(const char *, ...) __attribute__((alias("__wrap_scanf")));
int __wrap___isoc23_scanf(const char *, ...) __attribute__((alias("__wrap_scanf")));
