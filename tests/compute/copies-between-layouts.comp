#version 450
// One struct type in three layouts and in none: each copy goes member by member, and bools change their form.
// set source.flags = 1 0
// set source.weights[1] = 2.5
// set source.turn = 1 2 3 4 5 6
// set source.inner[1].on = 1
// set source.inner[1].at = 7 8 9
// expect Tight.tight.flags = 0 1
// expect Tight.tight.weights[1] = 5
// expect Tight.tight.turn = 1 2 3 4 5 6
// expect Loose.loose[1].flags = 0 1
// expect Loose.loose[1].turn = 1 2 30 4 5 6
// expect Loose.loose[1].inner[1].at = 7 8 9
// expect Tight.answers = 1 0 1 1
layout(local_size_x = 1) in;
struct Inner { bool on; ivec3 at; };
struct Record { bvec2 flags; float weights[2]; mat3x2 turn; Inner inner[2]; };
layout(std140, binding = 0, row_major) uniform Source { Record source; };
layout(std430, binding = 1) buffer Tight { Record tight; bvec4 answers; };
layout(std140, binding = 2) buffer Loose { Record loose[2]; };
shared Record passing;

void change(inout Record record) {
    record.flags = not(record.flags);
    record.weights[1] *= 2.0;
}

void main() {
    passing = source;
    tight = passing;
    change(tight);
    Record kept = tight;
    loose[1] = kept;
    answers.x = loose[1] == tight;
    loose[1].turn[1][0] *= 10.0;
    answers.yzw = bvec3(loose[1] == tight, tight.inner == source.inner, source.inner[1].on == true);
}
