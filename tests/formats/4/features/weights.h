// Weights fitted by plywood-lab texel.
#pragma once

constexpr int KNIGHT_MG = 184;
constexpr int KNIGHT_EG = 181;
constexpr int QUEEN_MG = 225;
constexpr int QUEEN_EG = 205;
constexpr int PASSED_MG[7] = {0, -10, 5, 35, 41, 20, 21};
constexpr int PASSED_EG[7] = {0, 5, -10, -11, 20, 23, 37};
