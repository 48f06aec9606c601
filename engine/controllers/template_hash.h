#pragma once

#include <string>

namespace plimsoll {

namespace kube {
class PodTemplate;
}

// Ten characters that are the same for templates whose kept fields mean the same, however they are
// spelt and whichever defaults the API server has filled in.
std::string TemplateHash(const kube::PodTemplate& pod_template);

}  // namespace plimsoll
