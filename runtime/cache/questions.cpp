#include "runtime/cache/questions.h"

#include <algorithm>

namespace breve::runtime {
namespace {

enum class Question : uint8_t { kIsInterface, kIsSubclass, kSuperclassesOf, kIsForeignProtected };

class Recorder final : public Hierarchy {
 public:
  Recorder(Hierarchy& hierarchy, Encoder& record) : hierarchy_(hierarchy), record_(record) {}

  bool isInterface(std::string_view className) override {
    ask(Question::kIsInterface, {className});
    return note(hierarchy_.isInterface(className));
  }

  bool isSubclass(std::string_view className, std::string_view superclassName) override {
    ask(Question::kIsSubclass, {className, superclassName});
    return note(hierarchy_.isSubclass(className, superclassName));
  }

  std::vector<std::string_view> superclassesOf(std::string_view className) override {
    ask(Question::kSuperclassesOf, {className});
    std::vector<std::string_view> names = hierarchy_.superclassesOf(className);
    record_.putCount(names.size());
    for (const std::string_view name : names) record_.putText(name);
    return names;
  }

  bool isForeignProtected(std::string_view className, const NameAndType& member) override {
    ask(Question::kIsForeignProtected, {className, member.name, member.descriptor});
    return note(hierarchy_.isForeignProtected(className, member));
  }

 private:
  void ask(Question question, std::initializer_list<std::string_view> names) {
    record_.put(question);
    for (const std::string_view name : names) record_.putText(name);
  }

  bool note(bool answer) {
    record_.put(answer);
    return answer;
  }

  Hierarchy& hierarchy_;
  Encoder& record_;
};

bool answerStands(Decoder& record, Hierarchy& hierarchy) {
  const auto question = record.get<Question>();
  const std::string_view className = record.getText();
  bool answer = false;
  switch (question) {
    case Question::kIsInterface: answer = hierarchy.isInterface(className); break;
    case Question::kIsSubclass: answer = hierarchy.isSubclass(className, record.getText()); break;
    case Question::kIsForeignProtected:
      answer = hierarchy.isForeignProtected(className, {record.getText(), record.getText()});
      break;
    case Question::kSuperclassesOf: {
      const std::vector<std::string_view> names = hierarchy.superclassesOf(className);
      return names.size() == record.getCount() &&
             std::ranges::all_of(names, [&](auto name) { return name == record.getText(); });
    }
  }
  return answer == record.get<bool>();
}

}  // namespace

Encoder verifyAndRecord(const ClassFile& file, Hierarchy& hierarchy) {
  Encoder record;
  Recorder recorder(hierarchy, record);
  verify(file, recorder);
  return record;
}

bool answersStand(Bytes questions, Hierarchy& hierarchy) {
  for (Decoder record(questions); !record.atEnd();) {
    if (!answerStands(record, hierarchy)) return false;
  }
  return true;
}

}  // namespace breve::runtime
