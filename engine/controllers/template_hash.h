#pragma once

#include <string>

#include <plimsoll/cluster/objects.h>

namespace plimsoll {

// Whether two messages of one type mean the same, however they are spelt and whichever defaults the
// API server has filled in.
bool MeanTheSame(const google::protobuf::Message& left, const google::protobuf::Message& right);

// Ten characters that are the same for workloads whose pod templates mean the same.
std::string TemplateHash(const Object& workload);

}  // namespace plimsoll
