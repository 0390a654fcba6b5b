/* Later gcc versions and clang turn some warnings of gcc 12 into errors. Keep them warnings. */
#if defined __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic warning "-Wnon-pod-varargs"
#ifdef __cplusplus
#pragma clang diagnostic warning "-Wc++11-narrowing"
#pragma clang diagnostic warning "-Wmissing-template-arg-list-after-template-kw"
#pragma clang diagnostic warning "-Wregister"
#pragma clang diagnostic warning "-Wreserved-user-defined-literal"
#else
#pragma clang diagnostic warning "-Wimplicit-function-declaration"
#pragma clang diagnostic warning "-Wimplicit-int"
#pragma clang diagnostic warning "-Wincompatible-function-pointer-types"
#pragma clang diagnostic warning "-Wincompatible-pointer-types"
#pragma clang diagnostic warning "-Wint-conversion"
#pragma clang diagnostic warning "-Wreturn-type"
#endif

#elif defined __cplusplus
#if __GNUC__ >= 15
#pragma GCC diagnostic warning "-Wtemplate-body"
#endif

#elif __GNUC__ >= 14
#pragma GCC diagnostic warning "-Wdeclaration-missing-parameter-type"
#pragma GCC diagnostic warning "-Wimplicit-function-declaration"
#pragma GCC diagnostic warning "-Wimplicit-int"
#pragma GCC diagnostic warning "-Wincompatible-pointer-types"
#pragma GCC diagnostic warning "-Wint-conversion"
#pragma GCC diagnostic warning "-Wreturn-mismatch"
#endif
