/* Up to gcc 12 this part of <string> and <iostream> brought uint64_t and its like along. */
#include_next <bits/char_traits.h>
#if __cplusplus >= 201103L
#include <cstdint>
#endif
