/* Names the bounds of the note that --build-id makes, for cache.cpp. */
HIDDEN(kBuildIdBegin = ADDR(.note.gnu.build-id));
HIDDEN(kBuildIdEnd = ADDR(.note.gnu.build-id) + SIZEOF(.note.gnu.build-id));
