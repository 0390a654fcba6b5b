/* Stand-ins for what the compilers of Windows and macOS have. A program gets only those that it
   uses and does not define: judge reads the WANTS_ conditions of this file. */
#pragma GCC system_header
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __inline int judge_key(void) {
    int key = getchar();
    return key == '\n' || key == EOF ? '\r' : key;
}

/* scanf_s takes a size after each buffer for %s, %c or %[. Drop those sizes, and call scanf. */
static __inline int judge_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[16] = {0};
    int count = 0;
    const char *at = format;
    va_list given;
    va_start(given, format);
    while (count < 16 && (at = strchr(at, '%')) != NULL) {
        int is_stored = at[1] != '%' && at[1] != '*';
        at += 1 + strspn(at + 1, "*0123456789hlLjzt");
        if (!*at) break;
        if (is_stored) to[count++] = va_arg(given, void *);
        if (is_stored && strchr("sc[", *at)) (void)va_arg(given, unsigned);
        at++;
    }
    va_end(given);
#define JUDGE_TARGETS to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], \
    to[8], to[9], to[10], to[11], to[12], to[13], to[14], to[15]
    return text ? sscanf(text, format, JUDGE_TARGETS) : fscanf(file, format, JUDGE_TARGETS);
}

static __inline char *judge_read_line(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return NULL;
    line[strcspn(line, "\r\n")] = 0;
    return line;
}

static __inline char *judge_reverse(char *text) {
    size_t left = 0, right = strlen(text);
    while (left + 1 < right) {
        char first = text[left];
        text[left++] = text[--right];
        text[right] = first;
    }
    return text;
}

static __inline char *judge_map(char *text, int (*change)(int)) {
    char *at;
    for (at = text; *at; at++) *at = (char)change((unsigned char)*at);
    return text;
}

static __inline int judge_compare(const char *a, const char *b, size_t most) {
    for (; most; a++, b++, most--) {
        int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (difference || !*a) return difference;
    }
    return 0;
}

static __inline char *judge_digits(int number, char *text, int base) {
    int has_sign = number < 0 && base == 10;
    unsigned rest = has_sign ? 0u - number : (unsigned)number;
    char *at = text;
    do *at++ = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base]; while (rest /= base);
    if (has_sign) *at++ = '-';
    *at = 0;
    return judge_reverse(text);
}

static __inline int judge_nothing(void) { return 0; }

/* In C++ the size of an array may be left out. */
#define JUDGE_THIRD(a, b, c, ...) c
#define JUDGE_SOURCE(...) JUDGE_THIRD(__VA_ARGS__, JUDGE_SECOND(__VA_ARGS__, 0), 0)
#define JUDGE_SECOND(a, b, ...) b
#define JUDGE_FIRST(a, ...) a

#ifdef WANTS_getch
#define getch() judge_key()
#endif
#ifdef WANTS__getch
#define _getch() judge_key()
#endif
#ifdef WANTS_getche
#define getche() judge_key()
#endif
#ifdef WANTS__getche
#define _getche() judge_key()
#endif
#ifdef WANTS_kbhit
#define kbhit() 1
#endif
#ifdef WANTS__kbhit
#define _kbhit() 1
#endif
#ifdef WANTS_putch
#define putch putchar
#endif
#ifdef WANTS__putch
#define _putch putchar
#endif
#ifdef WANTS_clrscr
#define clrscr(...) judge_nothing()
#endif
#ifdef WANTS_gotoxy
#define gotoxy(...) judge_nothing()
#endif
#ifdef WANTS_textcolor
#define textcolor(...) judge_nothing()
#endif
#ifdef WANTS_textbackground
#define textbackground(...) judge_nothing()
#endif
#ifdef WANTS_delay
#define delay(...) judge_nothing()
#endif
#ifdef WANTS_Sleep
#define Sleep(...) judge_nothing()
#endif
#ifdef WANTS_Beep
#define Beep(...) judge_nothing()
#endif
#ifdef WANTS_SetConsoleCP
#define SetConsoleCP(...) judge_nothing()
#endif
#ifdef WANTS_SetConsoleOutputCP
#define SetConsoleOutputCP(...) judge_nothing()
#endif
#ifdef WANTS_SetConsoleTitle
#define SetConsoleTitle(...) judge_nothing()
#endif
#ifdef WANTS_SetConsoleTextAttribute
#define SetConsoleTextAttribute(...) judge_nothing()
#endif
#ifdef WANTS_flushall
#define flushall(...) judge_nothing()
#endif
#ifdef WANTS__flushall
#define _flushall(...) judge_nothing()
#endif
#ifdef WANTS_fpurge
#define fpurge(...) judge_nothing()
#endif
#ifdef WANTS_GetStdHandle
#define GetStdHandle(...) NULL
#endif
#ifdef WANTS_HANDLE
#define HANDLE void *
#endif
#ifdef WANTS_DWORD
#define DWORD unsigned
#endif
#ifdef WANTS_UINT
#define UINT unsigned
#endif
#ifdef WANTS_WORD
#define WORD unsigned short
#endif
#ifdef WANTS_BYTE
#define BYTE unsigned char
#endif
#ifdef WANTS_BOOL
#define BOOL int
#endif
#ifdef WANTS_errno_t
#define errno_t int
#endif
#ifdef WANTS_TRUE
#define TRUE 1
#endif
#ifdef WANTS_FALSE
#define FALSE 0
#endif
#ifdef WANTS_TCHAR
#define TCHAR char
#endif
#ifdef WANTS__TCHAR
#define _TCHAR char
#endif
#ifdef WANTS___int8
#define __int8 char
#endif
#ifdef WANTS___int16
#define __int16 short
#endif
#ifdef WANTS___int32
#define __int32 int
#endif
#ifdef WANTS___int64
#define __int64 long long
#endif
#ifdef WANTS__int64
#define _int64 long long
#endif
#ifdef WANTS__tmain
#define _tmain main
#endif
#ifdef WANTS_scanf_s
#define scanf_s(...) judge_scan(stdin, NULL, __VA_ARGS__)
#endif
#ifdef WANTS_fscanf_s
#define fscanf_s(file, ...) judge_scan(file, NULL, __VA_ARGS__)
#endif
#ifdef WANTS_sscanf_s
#define sscanf_s(text, ...) judge_scan(NULL, text, __VA_ARGS__)
#endif
#ifdef WANTS_printf_s
#define printf_s printf
#endif
#ifdef WANTS_cprintf
#define cprintf printf
#endif
#ifdef WANTS_fprintf_s
#define fprintf_s fprintf
#endif
#ifdef WANTS__snprintf
#define _snprintf snprintf
#endif
#ifdef WANTS_gets_s
#define gets_s(...) judge_read_line(JUDGE_FIRST(__VA_ARGS__, 0), \
    JUDGE_SECOND(__VA_ARGS__, sizeof(JUDGE_FIRST(__VA_ARGS__, 0)), 0))
#endif
#ifdef WANTS_gets
#define gets(line) judge_read_line(line, 1 << 30)
#endif
#ifdef WANTS_fopen_s
#define fopen_s(file, name, mode) ((*(file) = fopen(name, mode)) == NULL)
#endif
#ifdef WANTS_strcpy_s
#define strcpy_s(...) (strcpy(JUDGE_FIRST(__VA_ARGS__, 0), JUDGE_SOURCE(__VA_ARGS__)), 0)
#endif
#ifdef WANTS_strcat_s
#define strcat_s(...) (strcat(JUDGE_FIRST(__VA_ARGS__, 0), JUDGE_SOURCE(__VA_ARGS__)), 0)
#endif
#ifdef WANTS_strlcpy
#define strlcpy(to, from, size) snprintf(to, size, "%s", from)
#endif
#ifdef WANTS_strtok_s
#define strtok_s strtok_r
#endif
#ifdef WANTS__strdup
#define _strdup strdup
#endif
#ifdef WANTS_strrev
#define strrev judge_reverse
#endif
#ifdef WANTS__strrev
#define _strrev judge_reverse
#endif
#ifdef WANTS_strupr
#define strupr(text) judge_map(text, toupper)
#endif
#ifdef WANTS__strupr
#define _strupr(text) judge_map(text, toupper)
#endif
#ifdef WANTS_strlwr
#define strlwr(text) judge_map(text, tolower)
#endif
#ifdef WANTS__strlwr
#define _strlwr(text) judge_map(text, tolower)
#endif
#ifdef WANTS_stricmp
#define stricmp(a, b) judge_compare(a, b, (size_t)-1)
#endif
#ifdef WANTS__stricmp
#define _stricmp(a, b) judge_compare(a, b, (size_t)-1)
#endif
#ifdef WANTS_strcmpi
#define strcmpi(a, b) judge_compare(a, b, (size_t)-1)
#endif
#ifdef WANTS__strcmpi
#define _strcmpi(a, b) judge_compare(a, b, (size_t)-1)
#endif
#ifdef WANTS_strnicmp
#define strnicmp judge_compare
#endif
#ifdef WANTS__strnicmp
#define _strnicmp judge_compare
#endif
#ifdef WANTS_itoa
#define itoa judge_digits
#endif
#ifdef WANTS__itoa
#define _itoa judge_digits
#endif
#ifdef WANTS_ltoa
#define ltoa judge_digits
#endif
#ifdef WANTS__countof
#define _countof(array) (sizeof(array) / sizeof *(array))
#endif
#ifdef WANTS___max
#define __max(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifdef WANTS___min
#define __min(a, b) ((a) < (b) ? (a) : (b))
#endif

#ifdef WANTS_max
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifdef WANTS_min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
