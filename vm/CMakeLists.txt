breve_layer(breve_vm)
target_link_libraries(breve_vm PUBLIC fmt::fmt Threads::Threads)
