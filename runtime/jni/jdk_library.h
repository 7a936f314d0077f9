// A native library of the JDK that the VM itself calls. The JDK ships no headers for them.
#pragma once

#include <string_view>

namespace breve::runtime {

class JdkLibrary {
 public:
  // Loads lib/libNAME.so for good, or ends the process.
  explicit JdkLibrary(std::string_view name);

  static const JdkLibrary& java();

  void* handle() const { return handle_; }
  // Null if there is no such symbol.
  void* find(const char* symbol) const;

  template <typename Function>
  Function* require(const char* symbol) const {
    return reinterpret_cast<Function*>(requireAddress(symbol));
  }

 private:
  void* requireAddress(const char* symbol) const;

  void* handle_;
};

}  // namespace breve::runtime
