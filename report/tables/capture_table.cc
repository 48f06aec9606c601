#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>

namespace plimsoll {

void Render(const results::Capture& capture, Page& page) {
  page.Headline(fmt::format("Saved {} and {} in {}.", Counted(capture.node_count(), "node"),
                            Counted(capture.pod_count(), "pod"), capture.file()));
}

}  // namespace plimsoll
