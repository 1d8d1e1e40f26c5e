# Weights fitted by plywood-lab texel.

KNIGHT_MG = 184
KNIGHT_EG = 181
QUEEN_MG = 225
QUEEN_EG = 205
PASSED_MG = [0, -10, 5, 35, 41, 20, 21]
PASSED_EG = [0, 5, -10, -11, 20, 23, 37]
