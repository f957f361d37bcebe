#version 450
// to 100 300es 310es 330 vulkan
// set scale = 2
out vec4 colour;
uniform Settings { float scale; };

struct Pair { int a; vec2 b; };
float twice = scale * 2;

void give(out int n) { n = 3; }
float pick(float x) { return 1; }

void main() {
    Pair pair = {1, {2, 3}};
    const float known_late = twice + pair.a;
    float received;
    give(received);
    bool ok = known_late == 5 && received.xx == ivec2(3) && received.x == 3 && pair.b.length() == 2 && pick(1) == 1;
    colour = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
