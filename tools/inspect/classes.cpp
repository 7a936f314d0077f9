#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/quantities.h"
#include "tools/inspect/views.h"

namespace breve::tools {
namespace {

constexpr size_t kIndent = 4;

void showPool(Terminal& terminal, const report::Class& type) {
  terminal.heading({"  Constant pool", Style::kStrong});
  Table table("><<");
  for (const report::Constant& constant : type.constants) {
    table.add({{fmt::format("#{}", constant.index), Style::kFaint},
               {constant.tag, Style::kBytecode},
               constant.text});
  }
  table.print(terminal, kIndent);
}

// Unused bytes are shown up to `size`, if that is known.
void showFields(Terminal& terminal, const std::vector<report::Field>& fields, uint32_t size) {
  Table table(">><<<", {"offset", "bytes", "type", "name", "declared by"});
  uint32_t end = 0;
  const auto padTo = [&](uint32_t offset) {
    if (size == 0 || offset <= end) return;
    table.add({std::to_string(end), std::to_string(offset - end), "", {"(unused)", Style::kFaint}});
  };
  for (const report::Field& field : fields) {
    padTo(field.offset);
    table.add({std::to_string(field.offset), std::to_string(field.size), field.type,
               field.holder.empty() ? Text("(" + field.name + ")", Style::kFaint)
                                    : Text(field.name, Style::kName),
               field.holder});
    end = field.offset + field.size;
  }
  padTo(size);
  table.print(terminal, kIndent);
}

void showLayout(Terminal& terminal, const report::Class& type) {
  if (!type.interface) {
    terminal.heading({"  An instance takes " + counted(type.instanceSize, "byte"), Style::kStrong});
    showFields(terminal, type.fields, type.instanceSize);
    std::string runs;
    for (const report::ReferenceRun run : type.references) {
      runs += fmt::format("{}{} at offset {}", runs.empty() ? "" : ", ",
                          counted(run.count, "reference"), run.offset);
    }
    terminal.line("    Reference map: " + (runs.empty() ? "empty" : runs));
  }
  if (type.staticFields.empty()) return;
  terminal.heading({"  Static fields, in the Class object", Style::kStrong});
  showFields(terminal, type.staticFields, 0);
}

void showSlots(Terminal& terminal, const std::string& title,
               const std::vector<report::Slot>& slots) {
  terminal.heading(Text("  " + title, Style::kStrong) + ", " + counted(slots.size(), "slot"));
  Table table("><<<");
  for (size_t i = 0; i < slots.size(); ++i) {
    table.add({std::to_string(i),
               slots[i].method,
               {slots[i].supplier, Style::kName},
               {slots[i].remark, Style::kNote}});
  }
  table.print(terminal, kIndent);
}

void showTables(Terminal& terminal, const report::Class& type) {
  showSlots(terminal, type.interface ? "An implementation's table" : "Vtable", type.vtable);
  for (const report::InterfaceTable& table : type.interfaceTables) {
    showSlots(terminal, "Interface table for " + table.name, table.slots);
  }
  if (type.slotless.empty()) return;
  terminal.heading({"  Methods that need no vtable slot", Style::kStrong});
  Table table("<<");
  for (const report::Slot& method : type.slotless) {
    table.add({method.method, {method.remark, Style::kNote}});
  }
  table.print(terminal, kIndent);
}

}  // namespace

void showClass(const View& view, const report::Class& type) {
  const auto& parts = view.options.parts;
  const auto wants = [&](const char* part) { return parts.empty() || parts.contains(part); };
  view.terminal.heading({type.declaration, Style::kStrong});
  if (parts.empty() && !type.origin.empty())
    view.terminal.line({"  from " + type.origin, Style::kFaint});
  if (wants("pool")) showPool(view.terminal, type);
  if (wants("fields")) showLayout(view.terminal, type);
  if (wants("tables")) showTables(view.terminal, type);
}

}  // namespace breve::tools
