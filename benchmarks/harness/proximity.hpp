#pragma once

// The cases of distances, segments and neighbours, on surfaces and on clouds.

#include "benchmarks/harness/cases.hpp"

namespace harness {

/// Runs `triangles:NAME` or `cloud:NAME`, and returns whether every answer was right.
bool run_proximity(const std::string& work, const std::string& name, Contender& contender,
                   const Settings& settings);

}  // namespace harness
