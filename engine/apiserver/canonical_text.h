#pragma once

#include <string>

#include <google/protobuf/message.h>

namespace plimsoll {

// Whether a list of this type stands for a map, so that its order means nothing.
bool IsMapEntry(const google::protobuf::Descriptor* type);

// Returns a text that is equal for equivalent messages, and empty for an all-default one.
std::string CanonicalText(const google::protobuf::Message& message);

// Whether two messages of one type mean the same, however they are spelt and whichever defaults the
// API server has filled in.
bool MeanTheSame(const google::protobuf::Message& left, const google::protobuf::Message& right);

}  // namespace plimsoll
