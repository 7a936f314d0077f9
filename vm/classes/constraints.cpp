#include "vm/classes/constraints.h"

#include <fmt/core.h>

#include "vm/base/no_safepoint.h"
#include "vm/classes/access.h"
#include "vm/classes/registry.h"

namespace breve {

// The loaders that must agree on one name form a set, kept as a union-find tree whose nodes the
// loaders own. So nothing has to be searched, or cleaned up when a loader dies.
struct Constraint {
  std::shared_ptr<Constraint> mergedInto;
  std::weak_ptr<Loader> definer;  // of the class that they agree on, once one has loaded it
  uint32_t size = 1;
};

namespace {

const std::shared_ptr<Constraint>& rootOf(const std::shared_ptr<Constraint>& node) {
  const std::shared_ptr<Constraint>* root = &node;
  while ((*root)->mergedInto != nullptr) root = &(*root)->mergedInto;
  return *root;
}

std::shared_ptr<Constraint> constraintOf(Loader& loader, std::string_view name) {
  LoaderTables& tables = loader.tables();
  if (const auto found = tables.constraints.find(name); found != tables.constraints.end()) {
    return rootOf(found->second);
  }
  auto constraint = makeTallied<Constraint>();
  if (const Class* loaded = tables.find(name)) constraint->definer = loaded->loader->tables().self;
  tables.constraints.emplace(tables.arena.copy(name), constraint);
  return constraint;
}

bool bind(Loader& first, Loader& second, std::string_view name) {
  const std::lock_guard lock(registry().mutex);
  const Class* firstClass = first.tables().find(name);
  const Class* secondClass = second.tables().find(name);
  if (firstClass != nullptr && secondClass != nullptr) return firstClass == secondClass;

  std::shared_ptr<Constraint> larger = constraintOf(first, name);
  std::shared_ptr<Constraint> smaller = constraintOf(second, name);
  if (larger == smaller) return true;
  if (larger->size < smaller->size) std::swap(larger, smaller);
  if (larger->definer.expired()) {
    larger->definer = smaller->definer;
  } else if (!smaller->definer.expired() && smaller->definer.lock() != larger->definer.lock()) {
    return false;
  }
  larger->size += smaller->size;
  smaller->mergedInto = larger;
  return true;
}

}  // namespace

std::optional<std::string> imposeConstraints(const Class& user, const Member& member,
                                             std::string_view action) {
  const NoSafepoint noSafepoint;
  const Class& holder = *member.holder.get();
  if (user.loader == holder.loader) return std::nullopt;

  std::string_view disputed;
  const auto constrain = [&](std::string_view type) {
    type.remove_prefix(type.find_first_not_of('['));
    if (type[0] != 'L' || !disputed.empty()) return;
    const std::string_view name = type.substr(1, type.size() - 2);
    // Only the JDK defines java.* classes, each once, so no loaders can disagree on them.
    if (name.starts_with("java/")) return;
    if (!bind(*user.loader, *holder.loader, name)) disputed = name;
  };
  const std::string_view descriptor = member.descriptor();
  constrain(descriptor[0] == '(' ? forEachParameter(descriptor, constrain) : descriptor);
  if (disputed.empty()) return std::nullopt;

  return fmt::format(
      "loader constraint violation: when {} {}.{} the class loader {} of {} and the class loader "
      "{} of {} have different Class objects for the type {} used in the signature ({})",
      action, holder.externalName(), member.name(), user.loader->description(), user.externalName(),
      holder.loader->description(), holder.externalName(), dottedName(disputed),
      describePlaces(user, holder));
}

bool contradictsConstraint(Loader& loader, const Class& type) {
  registry().mutex.assertHeld();
  const auto found = loader.tables().constraints.find(type.name);
  if (found == loader.tables().constraints.end()) return false;
  const std::shared_ptr<Loader> definer = rootOf(found->second)->definer.lock();
  return definer != nullptr && definer.get() != type.loader;
}

bool satisfyConstraint(Loader& loader, const Class& type) {
  registry().mutex.assertHeld();
  const auto& constraints = loader.tables().constraints;
  const auto found = constraints.find(type.name);
  if (found == constraints.end()) return true;
  Constraint& constraint = *rootOf(found->second);
  if (constraint.definer.expired()) constraint.definer = type.loader->tables().self;
  return constraint.definer.lock().get() == type.loader;
}

}  // namespace breve
