#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/formats/report/chart.h>
#include <plimsoll/formats/report/html_page.h>

namespace plimsoll {
namespace {

constexpr double kChartWidth = 960;
constexpr double kLeftMargin = 64;
constexpr double kRightMargin = 24;
constexpr double kTopMargin = 12;
constexpr double kBottomMargin = 24;

// A round step that gives at most about `count` ticks.
double TickStep(const Chart::Axis& axis, int count) {
  const double least = (axis.high - axis.low) / count;
  if (axis.is_time) {
    for (const double step :
         {1, 10, 60, 300, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 86'400}) {
      if (step >= least) return step;
    }
  }
  const double unit = axis.is_time ? 86'400 : 1;
  const double decade = unit * std::pow(10, std::floor(std::log10(least / unit)));
  return decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

}  // namespace

Chart::Chart(std::string title, Axis x, Axis y, double height)
    : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)), height_(height) {
  for (Axis* axis : {&x_, &y_}) {
    if (axis->high <= axis->low) axis->high = axis->low + 1;
  }
  const double y_step = TickStep(y_, 4);
  y_.high = std::ceil(y_.high / y_step) * y_step;
  for (auto tick = std::llround(std::ceil(y_.low / y_step));
       static_cast<double>(tick) <= (y_.high / y_step) + 1e-9; ++tick) {
    const double value = static_cast<double>(tick) * y_step;
    shapes_ += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text class="y" x="{3}" y="{1:.1f}">{4}</text>)",
        kLeftMargin, Y(value), kChartWidth - kRightMargin, kLeftMargin - 8,
        Escaped(y_.label(value)));
  }
  const double x_step = TickStep(x_, 10);
  for (auto tick = std::llround(std::ceil(x_.low / x_step));
       static_cast<double>(tick) * x_step <= x_.high; ++tick) {
    const double value = static_cast<double>(tick) * x_step;
    shapes_ += fmt::format(R"(<text x="{:.1f}" y="{}">{}</text>)", X(value), height_ - 6,
                           Escaped(x_.label(value)));
  }
}

double Chart::X(double x) const {
  return kLeftMargin + (std::clamp((x - x_.low) / (x_.high - x_.low), 0.0, 1.0) *
                        (kChartWidth - kLeftMargin - kRightMargin));
}

double Chart::Y(double y) const {
  return height_ - kBottomMargin -
         (std::clamp((y - y_.low) / (y_.high - y_.low), 0.0, 1.0) *
          (height_ - kTopMargin - kBottomMargin));
}

void Chart::Steps(std::string_view name, std::span<const double> xs, std::span<const double> ys) {
  constexpr std::size_t kMostSteps = 2000;
  const int style = series_count_++ % 6;
  legend_ += fmt::format(R"(<span class="key s{}">{}</span>)", style, Escaped(name));
  std::string path = fmt::format("M{:.1f} {:.1f}", X(xs.front()), Y(ys.front()));
  double last = ys.front();
  // Of a long series, each stretch shows its highest value.
  const std::size_t stride = 1 + (ys.size() / kMostSteps);
  for (std::size_t i = 0; i < ys.size(); i += stride) {
    const double value = std::ranges::max(ys.subspan(i, std::min(stride, ys.size() - i)));
    if (value != std::exchange(last, value))
      path += fmt::format("H{:.1f}V{:.1f}", X(xs[i]), Y(value));
  }
  shapes_ += fmt::format(R"(<path class="line s{}" d="{}H{:.1f}"/>)", style, path, X(xs.back()));
}

void Chart::Mark(double x, std::string_view text, bool is_rule) {
  shapes_ += fmt::format(R"(<path class="{}" d="M{:.1f} 0V{}"><title>{}</title></path>)",
                         is_rule ? "rule" : "notch", X(x), is_rule ? height_ - kBottomMargin : 7,
                         Escaped(text));
}

void Chart::Point(double x, double y, double x_margin, double y_margin, std::string_view label,
                  std::string_view text, bool stands_out) {
  shapes_ += fmt::format(
      R"(<g class="point {0}"><title>{1}</title><path d="M{4:.1f} {3:.1f}H{5:.1f}M{2:.1f} {6:.1f}V{7:.1f}"/>)"
      R"(<circle cx="{2:.1f}" cy="{3:.1f}" r="5"/><text x="{2:.1f}" y="{3:.1f}" dx="13" dy="-7">{8}</text></g>)",
      stands_out ? "s0" : "faint", Escaped(text), X(x), Y(y), X(x - x_margin), X(x + x_margin),
      Y(y - y_margin), Y(y + y_margin), Escaped(label));
}

std::string Chart::Html() const {
  return fmt::format(
      R"(<figure><figcaption><b>{0}</b>{1}</figcaption><svg viewBox="0 0 {2} {3}" role="img" aria-label="{0}">{4}</svg></figure>)"
      "\n",
      Escaped(title_), series_count_ > 1 ? legend_ : "", kChartWidth, height_, shapes_);
}

}  // namespace plimsoll
