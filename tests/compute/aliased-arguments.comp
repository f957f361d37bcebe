#version 450
// A function works on copies, which go back from left to right, whatever its arguments have in common.
// spirv only: glslang reads a variable only after it has evaluated the later arguments.
// set one = 1
// expect Results.seen = 20 2 12 3
// expect Results.kept = 5 8 1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Results { int one; ivec4 seen; ivec3 kept; };

int global;
void both(out int first, out int second) { second = 20; first = 10; }
void add(inout int sum, int amount) { sum += amount; }
void peek(inout int value) { value += 10; value += global; }
void forward(inout int value) { add(value, value); add(value, 1); }
int change(int own) { own += 3; return own; }

void main() {
    int a = one, b = one, c = one;
    both(a, a);
    add(b, b++);
    global = one;
    peek(global);
    forward(c);
    seen = ivec4(a, b, global, c);

    int five = 5 * one;
    int changed = change(five);
    int old = one;
    one = 9;
    kept = ivec3(five, changed, old);
}
