#include "jit/saved/transcript.h"

#include <algorithm>

#include "jit/code/varints.h"
#include "vm/classes/loader.h"
#include "vm/threads/thread.h"

namespace breve::jit {

Transcript::Transcript(Thread& thread, const Class& root) : thread_(thread) { agreeOnClass(root); }

Transcript::Transcript(Thread& thread, const Class& root, const uint8_t*& cursor)
    : thread_(thread), cursor_(cursor) {
  agreeOnClass(root);
  while (holds_) {
    const Question question = readQuestion();
    if (question.query == Query::kEnd) break;
    const std::optional<Answer> given = answer(question);
    holds_ = given.has_value();
    if (given) agreeOnAnswer(*given);
  }
  cursor = cursor_;
}

std::optional<size_t> Transcript::numberOf(const Class& type) const {
  const auto found = std::ranges::find(classes_, &type);
  return found == classes_.end() ? std::nullopt : std::optional<size_t>(found - classes_.begin());
}

std::optional<size_t> Transcript::numberOf(const Object* object) const {
  const auto found = std::ranges::find(objects_, object,
                                       [](const KnownObject& known) { return known.object.get(); });
  return found == objects_.end() ? std::nullopt : std::optional<size_t>(found - objects_.begin());
}

void Transcript::introduce(const Class& type) {
  if (!holds_ || numberOf(type)) return;
  if (type.isArray()) {
    note({Query::kArrayClass, type.component}, {&type});
  } else if (type.isPrimitive()) {
    note({.query = Query::kPrimitiveClass, .first = static_cast<uint64_t>(type.basicType)},
         {&type});
  } else if (type.loader->isBoot() && !type.isHidden) {
    note({.query = Query::kNamedClass, .name = type.name}, {&type});
  } else {
    holds_ = false;
  }
}

// The numbers of the class and the object are written plus one, so that zero means none.
void Transcript::note(const Question& question, const Answer& answer) {
  if (question.type != nullptr) introduce(*question.type);
  const auto type = question.type == nullptr ? std::nullopt : numberOf(*question.type);
  const auto object = question.object == nullptr ? std::nullopt : numberOf(question.object);
  holds_ &= object.has_value() == (question.object != nullptr);
  const auto key = std::tuple(question.query, type ? *type + 1 : 0, object ? *object + 1 : 0,
                              question.first, question.second, question.third, question.name);
  // A repeated question is dropped, unless it reads an object or a field: a mutable call site or a
  // stable field may have changed since it was first read.
  if (!holds_ || (!asked_.insert(key).second && question.object == nullptr &&
                  question.query != Query::kValueAt))
    return;
  for (const uint64_t number : {static_cast<uint64_t>(question.query), uint64_t{std::get<1>(key)},
                                uint64_t{std::get<2>(key)}, question.first, question.second,
                                question.third, uint64_t{question.name.size()}}) {
    putVarint(bytes_, number);
  }
  bytes_.insert(bytes_.end(), question.name.begin(), question.name.end());
  agreeOnAnswer(answer);
}

Question Transcript::readQuestion() {
  Question question{static_cast<Query>(takeVarint(cursor_))};
  if (question.query == Query::kEnd) return question;
  if (const uint64_t type = takeVarint(cursor_); type != 0) question.type = classes_[type - 1];
  if (const uint64_t object = takeVarint(cursor_); object != 0)
    question.object = objects_[object - 1].object.get();
  for (uint64_t* number : {&question.first, &question.second, &question.third})
    *number = takeVarint(cursor_);
  const size_t length = takeVarint(cursor_);
  question.name = {reinterpret_cast<const char*>(std::exchange(cursor_, cursor_ + length)), length};
  return question;
}

std::vector<uint8_t> Transcript::finish() {
  putVarint(bytes_, static_cast<uint64_t>(Query::kEnd));
  return std::move(bytes_);
}

void Transcript::agree(uint64_t number) {
  if (cursor_ == nullptr) {
    putVarint(bytes_, number);
  } else if (holds_) {
    holds_ = takeVarint(cursor_) == number;
  }
}

template <typename T>
bool Transcript::agreeIsNew(std::vector<T*>& known, T* item) {
  const auto number = static_cast<size_t>(std::ranges::find(known, item) - known.begin());
  agree(number);
  if (!holds_ || number != known.size()) return false;
  known.push_back(item);
  return true;
}

// The class's supertypes and its loader get numbers too, so that subtyping and overriding are as
// they were.
void Transcript::agreeOnClass(const Class& type) {
  if (!agreeIsNew(classes_, &type)) return;
  thread_.localReferences.push_back(type.mirror);
  if (type.isRedefined() || type.isLaterVersion()) spoil();
  for (const uint64_t word : type.identity.words) agree(word);
  agree((type.isHidden ? 1 : 0) | (type.loader->isBoot() ? 2 : 0) |
        (type.loader->isPrivileged() ? 4 : 0) | (type.hasFinalizer ? 8 : 0));
  agreeIsNew<const Loader>(loaders_, type.loader);
  if (type.superclass != nullptr) agreeOnClass(*type.superclass);
  if (type.isArray()) agreeOnClass(*type.component);
  for (const Class* interface : type.interfaces) agreeOnClass(*interface);
}

void Transcript::agreeOnObject(Object* object, const Reference* place) {
  const bool isMirror = object->type->shape == Shape::kMirror;
  agree(isMirror ? 1 : 0);
  if (isMirror) {
    agreeOnClass(classOfMirror(object));
    return;
  }
  const size_t number = numberOf(object).value_or(objects_.size());
  agree(number);
  if (!holds_ || number != objects_.size()) return;
  objects_.push_back({Handle(&thread_.localReferences.emplace_back(object)), place});
  agreeOnClass(*object->type);
  if (object->type->isArray()) agree(object->asArray()->length);
}

void Transcript::agreeOnAnswer(const Answer& answer) {
  agree(answer.bits);
  agree((answer.type != nullptr ? 1 : 0) | (answer.object != nullptr ? 2 : 0));
  if (answer.type != nullptr) agreeOnClass(*answer.type);
  if (answer.object != nullptr) agreeOnObject(answer.object, answer.place);
  if (answer.field != nullptr) {
    agreeOnClass(*answer.field->holder);
    agree(answer.field - answer.field->holder->fields.data());
  }
  if (answer.method == nullptr) return;
  agreeOnClass(*answer.method->holder);
  const std::optional<size_t> index = indexInClass(*answer.method);
  agree(index ? *index + 1 : 0);
  if (!index && agreeIsNew(unlistedMethods_, answer.method)) {
    const Digest signature =
        Digest::of(answer.method->name()).then(Digest::of(answer.method->descriptor()));
    for (const uint64_t word : signature.words) agree(word);
    agree(static_cast<uint64_t>(answer.method->kind));
  }
}

}  // namespace breve::jit
