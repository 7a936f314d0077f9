// The optimizer's one way to ask about the heap and the class hierarchy. It records each answer
// that could stop being true or differ in another run, and keeps alive what it has shown for as
// long as the compilation lasts.
//
// Its thread is running and not in a SafeRegion whenever a member is called.
#pragma once

#include <vector>

#include "jit/deopt/dependencies.h"
#include "jit/optimizer/ir/graph.h"
#include "jit/saved/transcript.h"

namespace breve::jit {

class Inquiry {
 public:
  Inquiry(Thread& thread, Graph& graph);
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;
  ~Inquiry();

  Thread& thread() const { return thread_; }

  // From here on, keeps what a later run must check to use the code.
  void record(const Class& root) { transcript_.emplace(thread_, root); }
  Transcript* transcript() { return transcript_ && transcript_->holds() ? &*transcript_ : nullptr; }

  // Each is null, or nothing, while that is not resolved.
  const Class* poolClass(const Class& holder, PoolIndex index);
  const Field* poolField(const Class& holder, PoolIndex index);
  Node* poolConstant(Class& holder, PoolIndex index);
  Method* targetOf(const Method& caller, const CallSite& site);
  // Of a site that has a target. Null if it has none.
  Node* appendixOf(const Method& caller, const CallSite& site);
  // The code will test for a class that the site has seen.
  void noteReceiver(const Method& caller, const CallSite& site, const Class& receiver);
  // Of a constant method handle or MemberName.
  Method& targetOfPrimitive(const Node& constant, bool isHandle);
  bool isInitialized(const Class& type);
  bool isReadyToInstantiate(const Class& type);
  Node* unboxed(const Node& box);

  // The code will name the class, or a method of it.
  const Class& mention(const Class& type);
  Node* classConstant(const Class& type);
  Node* mirrorConstant(const Class& type);

  // Null unless the node is a constant that is not null. Stale after a safepoint.
  static Object* objectOf(const Node& node);
  // What a chain of fields from a constant leads to just now, or null. It is only a guess at the
  // node's value, and stale after a safepoint.
  static Object* presentValueOf(const Node& node);
  // Null unless the node is the constant mirror of a class.
  static const Class* mirroredBy(const Node& node);

  // What a verified value of this descriptor is, in a member of `user`.
  Type declaredType(std::string_view descriptor, const Class& user);
  Type typeOf(const Class& type);

  // The code is invalidated when a write of this usually fixed field is announced.
  void relyOnFixed(const Field& field);
  // The value that this load will always give, or null.
  Node* foldLoad(const Node& load);
  // Whether no code writes the field once it has been read.
  static bool isImmutable(const Field& field);

  // The one method that any receiver of this type selects, or null.
  Method* uniqueTarget(Type receiver, Method& resolved);

  // Whether mutable call sites are taken to keep their targets.
  bool foldsCallSites = true;

  Assumptions& assumptions() { return assumptions_; }

 private:
  Handle hold(Object* object);
  Node* objectConstant(Object* object, Class& owner, const Reference* place,
                       uint32_t stableDimensions);
  Node* foldField(const Node& base, const Field& field);
  Node* foldElement(const Node& base, const Place& place);
  std::optional<Answer> ask(const Question& question);
  // Null if the value must be set and is not.
  Node* valueAt(const Node& base, size_t offset, BasicType type, bool mustBeSet,
                uint32_t stableDimensions = 0);

  Thread& thread_;
  Graph& graph_;
  const size_t firstLocalReference_;
  std::vector<Node*> objects_;
  std::vector<Node*> classes_;
  std::vector<Node*> mirrors_;
  Assumptions assumptions_;
  std::optional<Transcript> transcript_;
};

}  // namespace breve::jit
