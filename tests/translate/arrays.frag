#version 300 es
// to 100
precision highp float;
layout(location = 0) out vec4 colour[1];

struct Path { vec2 points[2]; int id; };
const float weights[3] = float[](0.25, 0.5, 0.25);
const Path first = Path(vec2[](vec2(1, 2), vec2(3, 4)), 7);
int calls = 0;

float[2] swapped(float pair[2]) {
    calls++;
    return float[](pair[1], pair[0]);
}

void main() {
    float sum = 0.0, a[2] = float[](1.0, 2.0), b[weights.length() - 1] = a;
    for (int i = 0; i < weights.length(); i++) sum += weights[i];
    a = float[](a[1], a[0]);
    bool ok = sum == 1.0 && a != b && swapped(a) == b && swapped(swapped(a))[0] == 2.0 && calls == 3;
    ok = ok || swapped(a) == a;
    Path path = first;
    ok = ok && path == first && calls == 3 && (path.points = vec2[](vec2(0), vec2(5)))[1].x == 5.0 && path != first;
    ok = ok && (sum > 0.0 ? a : b)[0] == 2.0 && swapped(b).length() == 2 && calls == 4;
    colour[0] = ok && first.points[1].y == 4.0 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
