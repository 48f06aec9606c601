#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace plimsoll {

// A figure in SVG, so that the report needs no script. Its colours come from the style sheet.
class Chart {
 public:
  struct Axis {
    double low = 0;
    double high = 0;
    std::function<std::string(double)> label;
    bool is_time = false;  // In seconds, with ticks on round hours.
  };

  Chart(std::string title, Axis x, Axis y, double height);

  // Each value holds until the next.
  void Steps(std::string_view name, std::span<const double> xs, std::span<const double> ys);
  // A notch at the top, or a rule across the chart; `text` shows on hover.
  void Mark(double x, std::string_view text, bool is_rule);
  void Point(double x, double y, double x_margin, double y_margin, std::string_view label,
             std::string_view text, bool stands_out);

  std::string Html() const;

 private:
  double X(double x) const;
  double Y(double y) const;

  std::string title_;
  Axis x_;
  Axis y_;
  double height_;
  std::string legend_;
  std::string shapes_;
  int series_count_ = 0;
};

}  // namespace plimsoll
