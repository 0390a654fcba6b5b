#include "../warnings.h"
#include_next <bits/stdc++.h>
