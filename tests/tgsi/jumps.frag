#version 310 es
precision highp float;
precision highp int;
layout(location = 0) out vec4 color;
// set one = 1
layout(binding = 0) uniform Inputs { int one; };
int find(int wanted) {
    for (int i = 0; i < 4 * one; i++) {
        for (int j = 0; j < 4; j++) {
            if (j > i) { if (j == 3) continue; if (i == 0) break; }
            if (i * 4 + j == wanted) return i * 10 + j;
        }
    }
    return -1;
}
int cases(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        switch (i) {
            case 5: sum += 1000;
            default: sum += 100; if (i == 4) continue;
            case 1: sum += 10; if (i == 6) break; sum += 20000; break;
            case 2: case 3: if (i == 2) { if (n > 1) continue; } sum += 1;
            case 7: if (i == 7) return -sum;
        }
        sum += 100000;
    }
    return sum;
}
void main() {
    color = vec4(1, 0, 0, 1);
    int a = one, b = 2 * one, c = 3 * one, last = 0;
    do { last = a; a = b; b = c; c = last; } while (a != 3);
    if (ivec4(a, b, c, last) != ivec4(3, 1, 2, 2)) return;
    if (ivec4(find(one), find(6 * one), find(7 * one), find(15 * one)) != ivec4(-1, 12, -1, 33)) return;
    if (cases(7 * one) != 561441 || cases(9 * one) != -561441) return;
    color.rg = color.gr;
}
