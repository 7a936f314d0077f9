#include "tools/page/page.h"

namespace breve::tools {

std::string pageOf(std::string_view json) {
  std::string page(kPageStart);
  // Escapes each "<", which JSON has only within strings, so that nothing can end the script
  // element.
  for (size_t at = 0; (at = json.find('<')) != std::string_view::npos; json.remove_prefix(at + 1)) {
    page.append(json.substr(0, at)).append("\\u003c");
  }
  return page.append(json).append(kPageEnd);
}

}  // namespace breve::tools
