find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_path(BREVE_XXHASH_HEADERS xxhash.h REQUIRED)
find_library(BREVE_NETTLE_LIBRARY nettle REQUIRED)
