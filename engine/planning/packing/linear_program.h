#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

class OsiClpSolverInterface;

namespace plimsoll::packing {

// The least cost of columns, none negative, such that each row's sum is at least its floor. All
// that Plimsoll asks of Clp and CBC.
class LinearProgram {
 public:
  struct Entry {
    std::size_t row;
    double weight;
  };
  struct Whole {
    std::vector<int> amounts;  // Of each column; empty if it found nothing below the cutoff.
    bool is_proven = false;    // Nothing is cheaper than that, or than the cutoff.
  };

  explicit LinearProgram(std::span<const double> floors);
  ~LinearProgram();

  void AddColumn(double cost, double most, std::span<const Entry> entries);

  // In fractions, from where the last call ended. Returns the number of pivots.
  std::size_t Solve();
  double cost() const;
  std::span<const double> amounts() const;
  std::span<const double> duals() const;

  // In whole numbers, by branch and bound.
  Whole SolveWhole(double cutoff, int most_nodes);

 private:
  void Flush();

  std::unique_ptr<OsiClpSolverInterface> solver_;
  // The columns that it has yet to be given: one by one, that takes their square.
  std::vector<int> starts_ = {0};
  std::vector<int> rows_;
  std::vector<double> weights_;
  std::vector<double> costs_;
  std::vector<double> mosts_;
};

}  // namespace plimsoll::packing
