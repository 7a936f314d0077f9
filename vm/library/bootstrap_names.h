// The bootstrap methods that javac's code uses, and what the VM needs to do their work itself.
#pragma once

#include <atomic>
#include <string>

#include "vm/library/core_names.h"

namespace breve::library::bootstrap {

struct Name {
  std::string_view holder;
  NameAndType method;
};

inline constexpr Name kLambda{
    "java/lang/invoke/LambdaMetafactory",
    {"metafactory",
     "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
     "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
     "Ljava/lang/invoke/CallSite;"}};
inline constexpr Name kLambdaWithFlags{
    kLambda.holder,
    {"altMetafactory",
     "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
     "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;"}};
inline constexpr Name kConcatenation{
    "java/lang/invoke/StringConcatFactory",
    {"makeConcatWithConstants",
     "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
     "Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;"}};

inline constexpr Name kNewSerializedLambda{
    "java/lang/invoke/SerializedLambda",
    {"<init>",
     "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
     "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V"}};

// It measures the pieces of a string with `mix`, and writes them from the end with `prepend`.
inline constexpr std::string_view kConcatenationHelper = "java/lang/StringConcatHelper";

// For a call site whose value is its appendix.
inline constinit LibraryClass objects{"java/util/Objects"};
inline constinit LibraryMethod identity{objects, "requireNonNull",
                                        "(Ljava/lang/Object;)Ljava/lang/Object;"};

// What follows "$$Lambda" in the name of a lambda's class.
inline std::string lambdaNumber() {
  static constinit std::atomic<uint64_t> count = 0;
  return since(21) ? std::string() : '$' + std::to_string(++count);
}

}  // namespace breve::library::bootstrap
