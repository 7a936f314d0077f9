// The names, types and defaults of HotSpot's -XX: flags. Breve accepts them all, whichever JDK it
// runs; those that table.cpp does not name have no effect.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace breve::runtime {

// A flag that differs between JDKs has one HotSpotFlag for each of its forms.
struct HotSpotFlag {
  std::string_view name;
  std::string_view type;  // as HotSpot spells it: "bool", "uintx", "ccstr"...
  std::string_view jdks;  // such as "17,21"
  std::string_view kind;  // "product", "manageable", "diagnostic", "experimental" or "unlisted"
  std::string_view defaultValue;  // known only for the first two kinds

  bool isSwitch() const { return type == "bool"; }
  bool isReal() const { return type == "double"; }
  bool isText() const { return type.starts_with("ccstr"); }
  // Whether each use of the flag adds to its value.
  bool isList() const { return type == "ccstrlist"; }
  bool isSigned() const { return type.starts_with("int"); }
  bool isProduct() const { return kind == "product" || kind == "manageable"; }
  bool isInJdk(int feature) const;
};

// Sorted by name, then by JDK.
std::vector<HotSpotFlag> hotSpotFlags();
// Of the flag's forms, the one that accepts most values.
std::optional<HotSpotFlag> findHotSpotFlag(std::string_view name);

}  // namespace breve::runtime
