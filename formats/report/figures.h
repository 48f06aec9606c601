#pragma once

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/formats/report/html_page.h>
#include <plimsoll/proto/sweep.pb.h>

// What a report shows beyond the table.
namespace plimsoll {

// Load, replicas, nodes, pending pods and cost over time, with the events marked.
void Draw(const results::Simulate& run, HtmlPage& page);
// Cost against waiting.
void Draw(const results::Sweep& sweep, HtmlPage& page);

// A tile for each node, by group and zone, filled by its requests; once, if the two are alike.
void DrawNodes(const Cluster& before, const Cluster& after, HtmlPage& page);

}  // namespace plimsoll
