// Weights fitted by plywood-lab texel.

pub const KNIGHT_MG: i32 = 184;
pub const KNIGHT_EG: i32 = 181;
pub const QUEEN_MG: i32 = 225;
pub const QUEEN_EG: i32 = 205;
pub const PASSED_MG: [i32; 7] = [0, -10, 5, 35, 41, 20, 21];
pub const PASSED_EG: [i32; 7] = [0, 5, -10, -11, 20, 23, 37];
