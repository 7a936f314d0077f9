#include "jit/saved/code_record.h"

#include <algorithm>

#include "jit/code/code_cache.h"
#include "jit/code/varints.h"
#include "jit/routines/routines.h"

namespace breve::jit {
namespace {

// A stub is saved as its index here, since every run makes the stubs in the same order.
const std::vector<int64_t>& stubAddresses() {
  static const auto kAll = [] {
    std::vector<int64_t> all;
    forEachStub([&](std::string_view /*name*/, std::span<const std::byte> code) {
      all.push_back(nearAddress(code.data()));
    });
    return all;
  }();
  return kAll;
}

template <size_t kIndex = 0>
Referent referentAt(size_t index) {
  if constexpr (kIndex + 1 < std::variant_size_v<Referent>) {
    if (index != kIndex) return referentAt<kIndex + 1>(index);
  }
  return Referent(std::in_place_index<kIndex>);
}

// Serializes code, or with kReads deserializes it. One description serves both directions: each
// `pass` writes its argument, or reads into it.
template <bool kReads>
class Codec {
 public:
  Codec(const Transcript& transcript, std::vector<uint8_t>& output)
      : transcript_(transcript), output_(&output) {}
  Codec(const Transcript& transcript, const uint8_t* input, Thread& thread, ObjectPlaces& places)
      : transcript_(transcript), input_(input), thread_(&thread), places_(&places) {}

  bool run(GeneratedCode& code, Assumptions& assumptions) {
    pass(assumptions.leafMethods, assumptions.fixedFields, assumptions.callSites);
    pass(code.frameSize, code.scopes, code.points, code.sites, code.namedInStates);
    passBytes(code.states);
    passBytes(code.bytes);
    passAll(code.relocations,
            [&](Relocation& relocation) { passRelocation(relocation, code.referents); });
    return isComplete_;
  }

 private:
  // Numbers and lists.

  template <typename T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void pass(T& number) {
    if constexpr (kReads) {
      number = static_cast<T>(takeVarint(input_));
    } else {
      putVarint(*output_, static_cast<uint64_t>(number));
    }
  }

  // Writes `number` and returns it. When reading, ignores it and returns what was written.
  template <typename T>
  T passCopy(T number) {
    pass(number);
    return number;
  }

  template <typename T>
  T passDifference(T number, T from) {
    return static_cast<T>(from + unfoldSign(passCopy(foldSign(int64_t{number} - from))));
  }

  template <typename... Items>
    requires(sizeof...(Items) > 1)
  void pass(Items&... items) {
    (pass(items), ...);
  }

  template <typename T, typename Visitor>
  void passAll(std::vector<T>& all, Visitor passOne) {
    all.resize(passCopy(all.size()));
    std::ranges::for_each(all, passOne);
  }

  template <typename T>
  void pass(std::vector<T>& all) {
    passAll(all, [&](T& item) { pass(item); });
  }

  template <typename Byte>
  void passBytes(std::vector<Byte>& bytes) {
    bytes.resize(passCopy(bytes.size()));
    auto* first = reinterpret_cast<uint8_t*>(bytes.data());
    if constexpr (kReads) {
      std::copy_n(std::exchange(input_, input_ + bytes.size()), bytes.size(), first);
    } else {
      output_->insert(output_->end(), first, first + bytes.size());
    }
  }

  // Passes the index that `find` gives, which is called only when writing. If it finds none, the
  // record is incomplete.
  size_t passNumber(auto find) {
    if constexpr (kReads) return passCopy(size_t{0});
    const std::optional<size_t> found = find();
    isComplete_ &= found.has_value();
    return passCopy(found.value_or(0));
  }

  template <typename T>
  void passAmong(const std::vector<T>& known, T& item) {
    const size_t number = passNumber([&] {
      const auto found = std::ranges::find(known, item);
      return found == known.end() ? std::nullopt : std::optional<size_t>(found - known.begin());
    });
    if (kReads) item = known[number];
  }

  // Classes, members and objects, which are passed as their numbers in the transcript.

  void pass(const Class*& type) { passAmong(transcript_.classes(), type); }

  void pass(Method*& method) {
    if (passCopy(!kReads && !indexInClass(*method))) {
      passAmong(transcript_.unlistedMethods(), method);
      return;
    }
    const Class* holder = kReads ? nullptr : method->holder.get();
    pass(holder);
    method = &holder->methods[passNumber([&] { return indexInClass(*method); })];
  }

  void pass(Field*& field) {
    const Class* holder = kReads ? nullptr : field->holder.get();
    pass(holder);
    field = &holder->fields[passCopy(kReads ? 0 : field - holder->fields.data())];
  }

  // When reading, returns a place that holds the object if the transcript knows one. Otherwise
  // null.
  const Reference* pass(Handle& object) {
    const size_t number = passNumber([&] { return transcript_.numberOf(object.get()); });
    if (!kReads) return nullptr;
    object = transcript_.objects()[number].object;
    return transcript_.objects()[number].place;
  }

  void pass(Assumptions::CallSiteTarget& call) { pass(call.site, call.target); }

  // Referents: the things whose address or number the code holds.

  void pass(referent::CardTable& /*table*/) {}
  void pass(referent::ClassAddress& of) { pass(of.type); }
  void pass(referent::MirrorAddress& of) { pass(of.type); }
  void pass(referent::InterfaceHash& of) { pass(of.type); }
  void pass(referent::MethodAddress& of) { pass(const_cast<Method*&>(of.method)); }

  void pass(referent::RoutineAddress& of) {
    of.routine = &routineNumbered(passCopy(kReads ? 0 : of.routine->number()));
  }

  void pass(referent::ObjectPlace& of) {
    HeldObject& held = of.held;
    pass(const_cast<const Class*&>(held.owner));
    const Reference* known = pass(held.object);
    if (!kReads) return;
    // One place serves all of an object's uses.
    const auto earlier = std::ranges::find_if(anchored_, [&](const HeldObject& other) {
      return other.object.get() == held.object.get();
    });
    held.place = earlier == anchored_.end() ? known : earlier->place;
    if (held.place != nullptr) return;
    places_->anchor(*thread_, held);
    anchored_.push_back(held);
  }

  void pass(Referent& referent) {
    const size_t index = passCopy(referent.index());
    if (kReads) referent = referentAt(index);
    std::visit([&](auto& typed) { this->pass(typed); }, referent);
  }

  // The code.

  void pass(InlinedScope& scope) {
    Method* method = scope.method;
    pass(method, scope.parent, scope.callerBci);
    scope.method = method;
  }

  void pass(Point& point) {
    lastState_ = point.state = passDifference(point.state, lastState_);
    pass(point.landing, point.bci, point.scope, point.cause, point.awaitsResult);
  }

  // Optimized code's sites have no roots of their own.
  void pass(Site& site) {
    lastSite_ = {passDifference(site.offset, lastSite_.offset),
                 passDifference<uint32_t>(site.bci, lastSite_.bci), passCopy<SiteKind>(site.kind),
                 0};
    site = lastSite_;
  }

  void passRelocation(Relocation& relocation, const std::vector<Referent>& referents) {
    lastRelocated_ = relocation.site = passDifference(relocation.site, lastRelocated_);
    pass(relocation.field);
    const Symbol symbol = passCopy(std::min(relocation.symbol, Symbol::kFirstNamed));
    if (symbol == Symbol::kNone) {
      passAmong(stubAddresses(), relocation.target);
    } else if (symbol == Symbol::kOwnCode) {
      pass(relocation.target);
    } else {
      Referent referent = kReads ? Referent() : referents[indexOf(relocation.symbol)];
      pass(referent);
      relocation.target = passDifference(relocation.target, valueOf(referent));
    }
    if (kReads) relocation.symbol = symbol == Symbol::kOwnCode ? symbol : Symbol::kNone;
  }

  const Transcript& transcript_;
  std::vector<uint8_t>* output_ = nullptr;
  const uint8_t* input_ = nullptr;
  Thread* thread_ = nullptr;
  ObjectPlaces* places_ = nullptr;
  bool isComplete_ = true;
  std::vector<HeldObject> anchored_;
  uint32_t lastState_ = 0;
  Site lastSite_{};
  uint32_t lastRelocated_ = 0;
};

}  // namespace

bool writeCode(GeneratedCode& code, Assumptions& assumptions, const Transcript& transcript,
               std::vector<uint8_t>& record) {
  return Codec<false>(transcript, record).run(code, assumptions);
}

GeneratedCode readCode(Thread& thread, const uint8_t* record, const Transcript& transcript,
                       Assumptions& assumptions, ObjectPlaces& places) {
  GeneratedCode code;
  Codec<true>(transcript, record, thread, places).run(code, assumptions);
  return code;
}

}  // namespace breve::jit
