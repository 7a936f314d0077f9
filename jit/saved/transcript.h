// Every answer on which one compilation relied, in a form that another run can check.
//
// Classes, loaders and objects are numbered as they first appear in an answer, and a question names
// only those that have appeared. A later run asks the same questions. If every answer is a class of
// the same identity, an object of such a class, or the same bits, and the numbering comes out the
// same, then the same compilation would be right in that run too.
#pragma once

#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "vm/model/class.h"

namespace breve::jit {

enum class Query : uint8_t {
  kEnd,
  kNamedClass,  // by the loader of `type`, or the boot loader
  kArrayClass,
  kPrimitiveClass,  // `first` is the BasicType
  kIsInitialized,
  kPoolEntry,  // `first` is the index
  // The next four are about a call site: `first` is the index of the method in `type`, and `second`
  // the bci.
  kCallTarget,
  kRequiredInterface,
  kAppendix,
  kReceiver,  // `third` is the hash of the receiver class's identity
  // The next three are about `object`. kValueAt without one reads the mirror of `type`.
  kValueAt,  // `first` is the offset, and `second` the BasicType
  kHandleTarget,
  kMemberTarget,
};

struct Question {
  Query query;
  const Class* type = nullptr;
  Object* object = nullptr;
  uint64_t first = 0;
  uint64_t second = 0;
  uint64_t third = 0;
  std::string_view name = {};
};

// At most one of `type`, `method`, `field` and `object` is set.
struct Answer {
  const Class* type = nullptr;
  Method* method = nullptr;
  const Field* field = nullptr;
  Object* object = nullptr;
  uint64_t bits = 0;
  const Reference* place =
      nullptr;  // that holds `object` for as long as the question's class lives
};

// Nothing while the question's subject is not resolved, loaded or seen. Not a safepoint.
std::optional<Answer> answer(const Question& question);

class Transcript {
 public:
  struct KnownObject {
    Handle object;
    const Reference* place;
  };

  // Starts an empty transcript, for `note` to fill. The thread's local references keep its objects
  // and classes alive.
  Transcript(Thread& thread, const Class& root);
  // Checks the recorded transcript at `cursor` against this run. If it holds, `cursor` ends past
  // it.
  Transcript(Thread& thread, const Class& root, const uint8_t*& cursor);

  // False if a recorded answer differs from this run's, or if recording met a class or an object
  // that it cannot name.
  bool holds() const { return holds_; }

  void note(const Question& question, const Answer& answer);
  // For a compilation that is not to be saved.
  void spoil() { holds_ = false; }
  // Makes sure that the class has a number.
  void introduce(const Class& type);
  std::vector<uint8_t> finish();

  const std::vector<const Class*>& classes() const { return classes_; }
  const std::vector<KnownObject>& objects() const { return objects_; }
  // The methods that the VM made up, such as those of method handles, which no class lists.
  const std::vector<Method*>& unlistedMethods() const { return unlistedMethods_; }
  std::optional<size_t> numberOf(const Class& type) const;
  std::optional<size_t> numberOf(const Object* object) const;

 private:
  Question readQuestion();
  // When recording, each of these writes its argument. When checking, each compares its argument
  // with what was written.
  void agree(uint64_t number);
  template <typename T>
  bool agreeIsNew(std::vector<T*>& known, T* item);
  void agreeOnClass(const Class& type);
  void agreeOnObject(Object* object, const Reference* place);
  void agreeOnAnswer(const Answer& answer);

  Thread& thread_;
  const uint8_t* cursor_ = nullptr;  // null while recording
  std::vector<uint8_t> bytes_;
  bool holds_ = true;
  std::set<std::tuple<Query, size_t, size_t, uint64_t, uint64_t, uint64_t, std::string_view>>
      asked_;
  std::vector<const Class*> classes_;
  std::vector<const Loader*> loaders_;
  std::vector<KnownObject> objects_;
  std::vector<Method*> unlistedMethods_;
};

// The method's index among its class's methods. Nothing for one that the VM made up.
std::optional<size_t> indexInClass(const Method& method);

}  // namespace breve::jit
