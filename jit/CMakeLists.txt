find_package(asmjit REQUIRED)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(other_cpu x64)
else()
  set(other_cpu a64)
endif()
breve_layer(breve_jit EXCLUDE "/jit/[a-z]+/${other_cpu}/"
  PRECOMPILE jit/optimizer/inquiry.h jit/optimizer/ir/graph.h vm/threads/thread.h)

# Debian's libasmjit.a refers to stderr in a way that a shared library cannot hold. This copy refers
# to a hidden variable in assembler/code_buffer.cpp instead.
get_target_property(packaged_asmjit asmjit::asmjit LOCATION)
set(linkable_asmjit ${CMAKE_CURRENT_BINARY_DIR}/libasmjit.a)
execute_process(
  COMMAND ${CMAKE_OBJCOPY} --redefine-sym stderr=breve_asmjit_stderr
          ${packaged_asmjit} ${linkable_asmjit}.new
  COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${linkable_asmjit}.new ${linkable_asmjit} ONLY_IF_DIFFERENT)

target_compile_definitions(breve_jit PRIVATE ASMJIT_STATIC)
target_link_libraries(breve_jit PUBLIC breve_vm PRIVATE ${linkable_asmjit} ${CMAKE_DL_LIBS})
