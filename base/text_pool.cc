#include <algorithm>
#include <utility>

#include <plimsoll/base/text_pool.h>

namespace plimsoll {

TextPool::TextPool(TextPool&& other) noexcept
    : blocks_(std::move(other.blocks_)), spare_(std::exchange(other.spare_, {})) {}

TextPool& TextPool::operator=(TextPool other) noexcept {
  std::swap(blocks_, other.blocks_);
  std::swap(spare_, other.spare_);
  return *this;
}

std::string_view TextPool::Keep(std::string_view text) {
  constexpr std::size_t kBlockBytes = std::size_t{64} << 10;
  if (text.size() > spare_.size()) {
    const std::size_t size = std::max(kBlockBytes, text.size());
    spare_ = {blocks_.emplace_back(new char[size]).get(), size};
  }
  std::ranges::copy(text, spare_.begin());
  const std::string_view kept(spare_.data(), text.size());
  spare_ = spare_.subspan(text.size());
  return kept;
}

}  // namespace plimsoll
