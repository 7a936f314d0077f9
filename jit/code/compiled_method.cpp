#include "jit/code/compiled_method.h"

#include <algorithm>

#include "vm/continuations/suspension_point.h"

namespace breve::jit {

bool CompiledMethod::mayBeFrozen() const {
  const SuspensionPoint* point = suspensionPoints.acquire();
  return point != nullptr && point->codeAnchor;
}

const Site* CompiledMethod::siteAt(const std::byte* address) const {
  const auto all = sites.get();
  const auto found = std::ranges::lower_bound(all, address - code.data(), {}, &Site::offset);
  return found == all.end() ? nullptr : &*found;
}

std::span<const Root> CompiledMethod::rootsOf(const Site& site) const {
  const uint32_t start = &site == sites.first ? 0 : (&site - 1)->rootsEnd;
  return roots.get().subspan(start, site.rootsEnd - start);
}

const std::byte* CompiledMethod::find(NearSpan<EntryPoint> entries, uint32_t bci) const {
  const auto all = entries.get();
  const auto found = std::ranges::lower_bound(all, bci, {}, &EntryPoint::bci);
  return found != all.end() && found->bci == bci ? code.data() + found->offset : nullptr;
}

}  // namespace breve::jit
