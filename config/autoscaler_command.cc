#include <algorithm>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/config/autoscaler_command.h>

namespace plimsoll {
namespace {

// Plimsoll's --namespace is kubectl's, so the autoscaler's has another name in the table.
constexpr std::string_view kTheirNamespaceFlag = "namespace";
constexpr std::string_view kOurNamespaceFlag = "autoscaler-namespace";

std::vector<std::string> ShellWords(std::span<const std::string_view> lines) {
  std::vector<std::string> words;
  for (const std::string_view line : lines) {
    words.emplace_back();
    for (const char letter : line) {
      if (std::string_view(" \t\r\n\\;").find(letter) != std::string_view::npos) {
        words.emplace_back();
      } else if (letter != '"' && letter != '\'') {
        words.back() += letter;
      }
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace

bool IsAutoscalerContainer(std::string_view name, std::string_view image) {
  constexpr std::string_view kProgram = "cluster-autoscaler";
  if (name.ends_with(kProgram)) return true;
  if (image.find(kProgram) == std::string_view::npos) return false;
  const std::string_view tagged = image.substr(image.rfind('/') + 1);
  const std::string_view repository = tagged.substr(0, tagged.find_first_of(":@"));
  return repository.ends_with(kProgram) || repository == "cluster-autoscaler-amd64" ||
         repository == "cluster-autoscaler-arm64";
}

std::vector<Setting> ReadAutoscalerCommand(std::span<const std::string_view> words) {
  const std::vector<std::string> tokens = ShellWords(words);
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_with("--")) continue;
    const std::string_view token = std::string_view(tokens[i]).substr(2);
    const std::size_t equals = token.find('=');
    std::string name(token.substr(0, equals));
    std::ranges::replace(name, '_', '-');
    if (name == kTheirNamespaceFlag) name = kOurNamespaceFlag;

    const Flag* flag = FindFlag(name);
    if (flag == nullptr || flag->owner != Flag::Owner::kAutoscaler) continue;
    if (equals != std::string_view::npos) {
      settings.push_back({name, std::string(token.substr(equals + 1))});
    } else if (flag->use == Flag::Use::kSwitch) {
      settings.push_back({name, "true"});
    } else if (i + 1 < tokens.size() && !tokens[i + 1].starts_with("--")) {
      settings.push_back({name, tokens[++i]});
    }
  }
  return settings;
}

std::string AutoscalerArgument(const Setting& setting) {
  const std::string_view name = setting.flag;
  return fmt::format("--{}={}", name == kOurNamespaceFlag ? kTheirNamespaceFlag : name,
                     setting.value);
}

}  // namespace plimsoll
