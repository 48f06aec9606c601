#include <fmt/format.h>

#include <plimsoll/formats/report/report.h>

namespace plimsoll {
namespace {

constexpr std::string_view kStyleSheet = R"(
:root { color-scheme: light dark; --page: #fff; --ink: #1b2430; --faint: #5c6877; --rule: #dde2e8;
  --well: #eef1f5; --s0: #1668c7; --s1: #d9730d; --s2: #0d8a6a; --s3: #a347ba; --s4: #c23b4b;
  --s5: #77701c }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --ink: #e3e8ee; --faint: #97a3b3; --rule: #2c3542; --well: #232b36;
    --s0: #5aa7ff; --s1: #ffab5e; --s2: #45d1a8; --s3: #d391e6; --s4: #ff8591; --s5: #cfc75e } }
body { margin: 0 auto; max-width: 62rem; padding: 2rem 1.25rem; background: var(--page);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
header, th, dt, ul { color: var(--faint) }
h1 { font-size: 1.45rem; line-height: 1.3; margin: .4rem 0 1.5rem }
h2 { font-size: 1.1rem; margin-top: 2.25rem }
h3 { font-size: 1rem }
ul { padding-left: 1.1rem }
dl { display: grid; grid-template-columns: 9rem 1fr; margin: .2rem 0 }
dd { margin: 0 }
pre { background: var(--well); padding: .6rem .8rem; border-radius: 4px; white-space: pre-wrap }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th { font-size: .75rem; letter-spacing: .04em; text-align: left }
th, td { padding: .3rem 1.25rem .3rem 0; border-bottom: 1px solid var(--rule); vertical-align: top }
.n { text-align: right; white-space: nowrap }
.scroll { overflow: auto; max-height: 32rem; margin: 1.25rem 0 }
thead { position: sticky; top: 0; background: var(--page) }
summary { cursor: pointer; margin-top: 1rem; color: var(--s0) }
:focus-visible { outline: 2px solid var(--s0); outline-offset: 2px }
.map { width: 100% }
.map td:not(:has(.tiles)) { width: 1%; white-space: nowrap }
.tiles { display: flex; flex-wrap: wrap; gap: 3px }
.tiles i { width: 14px; height: 22px; border-radius: 2px; background:
  linear-gradient(var(--s0) 0 0) left bottom / 50% var(--c) no-repeat,
  linear-gradient(var(--s1) 0 0) right bottom / 50% var(--m) no-repeat, var(--rule) }
figure { margin: 1rem 0 }
.key { margin-left: 1rem; font-size: .85rem; white-space: nowrap }
.key::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .35em;
  background: var(--hue) }
.s0 { --hue: var(--s0) } .s1 { --hue: var(--s1) } .s2 { --hue: var(--s2) }
.s3 { --hue: var(--s3) } .s4 { --hue: var(--s4) } .s5 { --hue: var(--s5) }
.faint { --hue: var(--faint) }
svg { display: block; width: 100% }
text { fill: var(--faint); font-size: 12px; text-anchor: middle }
text.y { text-anchor: end; dominant-baseline: middle }
.grid { stroke: var(--rule) }
.line { fill: none; stroke: var(--hue); stroke-width: 1.6 }
.rule { stroke: var(--ink); stroke-dasharray: 3 4 }
.notch { stroke: var(--faint); stroke-width: 2 }
.point circle { fill: var(--hue) } .point path { stroke: var(--hue) }
)";

}  // namespace

std::string HtmlDocument(std::string_view title, const HtmlPage& page) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<header>{0}</header>
<main>
{2}</main>
</html>
)",
                     Escaped(title), kStyleSheet, page.html());
}

}  // namespace plimsoll
