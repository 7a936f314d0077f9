breve_layer(breve_vm PRECOMPILE vm/base/events.h vm/base/mutex.h vm/model/class.h vm/threads/thread.h)
target_link_libraries(breve_vm PUBLIC fmt::fmt Threads::Threads ${BREVE_NETTLE_LIBRARY})

# Clang cannot give a function that preserves no register the frame that AddressSanitizer wants.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  set_source_files_properties(interpreter/threading.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=address SKIP_PRECOMPILE_HEADERS ON)
endif()
