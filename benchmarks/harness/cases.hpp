#pragma once

#include "benchmarks/harness/contender.hpp"

namespace harness {

struct Settings {
  int side = 128;
  int queries = 10'000'000;
  int points = 1'000'000;
  int particles = 262'144;
  int height = 1080;
  std::string meshes = ".";
  std::string dump;  ///< A folder for the input and the answers of distances and segments.
  std::vector<std::string> locators;  ///< Empty for the contender's choice.
  std::vector<std::string> only;      ///< Measures; empty for all.
};

std::vector<std::string> split(const std::string& text, char separator);
int positive_number(const std::string& text);

/// Runs a case such as "cells:tet" or "cells:tet:272", and prints a line for each measure.
/// Returns whether all answers were right.
bool run_case(const std::string& name, Contender& contender, const Settings& settings);

}  // namespace harness
