#include <plimsoll/engine/simulation/event_log.h>

namespace plimsoll {

results::Event EventLog::Make(std::string_view type, std::string object, std::string reason,
                              int count) const {
  results::Event event;
  event.set_seconds(seconds_);
  event.set_type(std::string(type));
  event.set_object(std::move(object));
  event.set_count(count);
  event.set_reason(std::move(reason));
  return event;
}

void EventLog::Tell(std::string_view type, std::string object, std::string reason, int count) {
  if (sink_) sink_(Make(type, std::move(object), std::move(reason), count));
}

void EventLog::Mark(std::string_view type, std::string object, std::string reason, int count) {
  constexpr std::size_t kMostOfType = 200;
  results::Event event = Make(type, std::move(object), std::move(reason), count);
  if (sink_) sink_(event);
  std::vector<std::size_t>& places = places_[type];
  if (!places.empty() && !type.starts_with("Change")) {
    results::Event& last = marks_[places.back()];
    if (seconds_ - last.seconds() < duration_ / kMostOfType) {
      last.set_count(last.count() + count);
      return;
    }
  }
  if (places.size() == kMostOfType) return;
  places.push_back(marks_.size());
  marks_.push_back(std::move(event));
}

}  // namespace plimsoll
