#version 330
// NaN is told from infinity and from every number, also after a pass has replaced `isnan`.
// set numerators = 0 1 -1 0
// set denominators = 0 0 0 1
uniform vec4 numerators, denominators;
out vec4 color;

void main() {
    color = vec4(0, isnan(numerators / denominators) == bvec4(true, false, false, false), 0, 1);
}
