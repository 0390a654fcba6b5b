/* Up to gcc 12, this part of <string> and <iostream> also declared uint64_t and similar types. */
#include_next <bits/char_traits.h>
#if __cplusplus >= 201103L
#include <cstdint>
#endif
