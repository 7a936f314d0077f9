// Object.clone, System.arraycopy, Unsafe.copyMemory and arrays of arrays, where they are small
// enough to do in line.
#include "jit/assembler/vector_assembler.h"
#include "jit/optimizer/builder/builder.h"
#include "jit/routines/routines.h"
#include "vm/library/core_names.h"

namespace breve::jit {
namespace {

using enum BinaryOperation;
using enum Condition;

constexpr size_t kMostClonedFields = 16;
constexpr int64_t kMostClonedElements = 8;
constexpr int64_t kMostCopiedWords = 4;
// In all dimensions but the last, together.
constexpr int64_t kMostRows = 8;
// No profile tells the lengths of copies.
constexpr float kShortShare = 0.8F;
// A copy that runs less often, for each run of the method, is not worth the code.
constexpr float kRarestInlineCopy = 0.05F;
// Keeps a constant index within an address's offset.
constexpr int64_t kLargestConstantIndex = 1 << 24;

}  // namespace

bool Builder::cloneObject(Node* original) {
  const Type known = reducer_.typeOf(*original);
  if (known.type == nullptr || known.type->superclass == nullptr) return false;
  const Class& type = *known.type;
  if (!type.isArray()) return cloneInstance(original, type);
  if (!known.isExact) {
    if (hasFailed(body_, bci_, DeoptCause::kArrayClass)) return false;
    guard(typeTest(TestKind::kExact, original, type, false), DeoptCause::kArrayClass);
  }
  Node* length = lengthOf(original);
  Node* copy = newArray(type, length);
  if (length->isConstant() && length->bits() <= kMostClonedElements) {
    // As an enum's values() is. Escape analysis can then remove the copy.
    const Place place = Place::ofElement(type.component->basicType);
    const Type element =
        type.shape == Shape::kReferenceArray ? inquiry_.typeOf(*type.component) : Type{};
    for (int64_t i = 0; i < length->bits(); ++i)
      add(op::Store{place},
          {copy, integer(i), addOfType(element, op::Load{place}, {original, integer(i)})});
  } else {
    const std::array arguments = {original, integer(0), copy, integer(0), length};
    copyElements(type, arguments, /*isKnownToFit=*/true);
  }
  pushResult(copy);
  return true;
}

// Field by field, so that escape analysis can remove either object.
bool Builder::cloneInstance(Node* original, const Class& type) {
  const std::vector<const Field*> fields = instanceFieldsOf(type);
  if (fields.size() > kMostClonedFields || type.shape != Shape::kPlain || type.hasFinalizer ||
      !type.isSubtypeOf(*library::cloneable.ifLoaded()) || !inquiry_.isReadyToInstantiate(type))
    return false;
  if (!reducer_.typeOf(*original).isExact && hasFailed(body_, bci_, DeoptCause::kReceiver))
    return false;
  guard(typeTest(TestKind::kExact, original, type, false), DeoptCause::kReceiver);
  Node* copy = newInstance(type);
  for (const Field* field : fields)
    storeField(copy, *field, loadField(original, *field, Ordering::kPlain), Ordering::kPlain);
  add(op::MemoryFence{Fence::kStoreStore});
  pushResult(copy);
  return true;
}

bool Builder::copyArray(Arguments arguments) {
  const Class* from = reducer_.typeOf(*arguments[0]).type;
  const Class* to = reducer_.typeOf(*arguments[2]).type;
  if (from == nullptr || to == nullptr || !from->isArray() || from->shape != to->shape ||
      (from->shape == Shape::kPrimitiveArray && from != to) ||
      hasFailed(body_, bci_, DeoptCause::kRangeCheck))
    return false;
  copyElements(*from, arguments, /*isKnownToFit=*/false);
  return true;
}

// Whatever is wrong deoptimizes before anything is written, or after the routine has declined, and
// System.arraycopy itself then throws.
void Builder::copyElements(const Class& arrayType, Arguments arguments, bool isKnownToFit) {
  const BasicType element = arrayType.component->basicType;
  Node* length = arguments[4];
  const auto require = [&](Node* left, Condition condition, Node* right) {
    if (!isKnownToFit) guard(Predicate::compare(left, condition, right), DeoptCause::kRangeCheck);
  };
  const auto byRoutine = [&] {
    const Routine& routine = element == BasicType::kReference
                                 ? routineFor(KnownMethod::kArrayCopy)
                                 : primitiveCopyRoutine(arrayType.elementShift);
    require(callRoutine(routine, Kind::kLong, arguments), kGreaterOrEqual,
            graph_.constant(Kind::kLong, 0));
  };
  const auto isHuge = [](const Node* index) {
    return index->isConstant() && std::abs(index->bits()) > kLargestConstantIndex;
  };
  const uint32_t longest = VectorAssembler::longestShortCopy() >> arrayType.elementShift;
  if (longest == 0 || reducer_.block->frequency < kRarestInlineCopy || isHuge(arguments[1]) ||
      isHuge(arguments[3])) {
    byRoutine();
    return;
  }
  for (const size_t array : {0, 2}) require(arguments[array], kNotEqual, null());
  Node* lessOne = binary(kAdd, length, integer(-1));
  if (element == BasicType::kReference && !isKnownToFit) {
    // Arrays of different classes are left to the routine, as if the copy were long.
    Node* differ =
        evaluate(Predicate::compare(classOf(arguments[0]), kNotEqual, classOf(arguments[2])));
    lessOne = binary(kOr, lessOne, binary(kSubtract, integer(0), differ));
  }
  const auto inLine = [&] {
    for (const size_t array : {0, 2}) {
      require(arguments[array + 1], kGreaterOrEqual, integer(0));
      require(arguments[array + 1], kLessOrEqual,
              binary(kSubtract, lengthOf(arguments[array]), length));
    }
    add(op::ShortCopy{element}, arguments);
  };
  choose(Predicate::compare(lessOne, kBelow, integer(longest)), kShortShare, inLine, byRoutine);
}

// Unsafe.copyMemory. All is read before any is written, as the two may overlap.
bool Builder::copyWords(Arguments arguments) {
  constexpr int64_t kWord = 8;
  const Node& size = *arguments[4];
  if (!size.isConstant() || size.bits() < kWord || size.bits() > kMostCopiedWords * kWord)
    return false;
  std::vector<std::pair<Node*, Node*>> words;
  const Place place = Place::raw(BasicType::kLong, 0);
  for (int64_t done = 0; done < size.bits(); done += kWord) {
    Node* at = graph_.constant(Kind::kLong, std::min(done, size.bits() - kWord));
    words.emplace_back(at, add(op::Load{place}, {arguments[0], binary(kAdd, arguments[1], at)}));
  }
  for (const auto& [at, word] : words)
    add(op::Store{place}, {arguments[2], binary(kAdd, arguments[3], at), word});
  return true;
}

bool Builder::allocateRows(const Class& type, Arguments lengths) {
  int64_t rows = 1;
  for (const Node* length : lengths.first(lengths.size() - 1)) {
    rows *= length->isConstant() ? length->bits() : 0;
    if (rows < 1 || rows > kMostRows) return false;
  }
  push(newRows(type, lengths));
  return true;
}

Node* Builder::newRows(const Class& type, Arguments lengths) {
  Node* array = newArray(type, lengths[0]);
  for (int64_t i = 0; lengths.size() > 1 && i < lengths[0]->bits(); ++i) {
    Node* row = newRows(*type.component, lengths.subspan(1));
    add(op::Store{Place::ofElement(BasicType::kReference)}, {array, integer(i), row});
  }
  return array;
}

}  // namespace breve::jit
